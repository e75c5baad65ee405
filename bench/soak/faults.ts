/** Harms the cluster every few seconds, and leaves it healed. */
import type { Fault } from '../../src/shared/api/cluster.ts';
import { BROKERS } from './product.ts';
import type { Soak, Workload } from './soak.ts';
import { listPartitions, TOPICS } from './topics.ts';

const MOVABLE = [
  ...Object.entries(TOPICS).map(([topic, { partitions }]) => ({ topic, partitions })),
  { topic: '__consumer_offsets', partitions: 3 },
  { topic: '__transaction_state', partitions: 3 },
];
/** The internal topics come with their first clients. */
const QUIET_START_MS = 10_000;

export function startFaults(soak: Soak): Workload {
  const { app } = soak.product;
  const random = soak.newRandom();
  const counts = new Map<string, number>();
  const apply = (fault: Fault, broker: number) => app['brokers.fault']({ broker, fault });
  const hold = () => soak.pause(random.between(500, 4500));

  async function harm(fault: Fault, cure: Fault, brokers: readonly number[]): Promise<void> {
    for (const broker of brokers) await apply(fault, broker);
    await hold();
    for (const broker of random.sample(brokers, brokers.length)) await apply(cure, broker);
  }

  /** It goes on by itself, into the next faults. Two replicas now and three later make brokers drop and copy logs. */
  async function move(): Promise<void> {
    const { topic, partitions } = random.pick(MOVABLE)!;
    const to = random.sample(BROKERS, random.chance(0.3) ? 2 : 3);
    await app['partitions.move']({ moves: [{ topic, partition: random.between(0, partitions - 1), to }] });
  }

  const episodes: Record<string, (broker: number) => Promise<void>> = {
    crashes: (broker) => harm('crash', 'start', [broker]),
    'crashes of several': () => harm('crash', 'start', random.sample(BROKERS, random.between(2, 3))),
    stops: (broker) => harm('stop', 'start', [broker]),
    isolations: (broker) => harm('isolate', 'rejoin', [broker]),
    // What it took in alone is truncated, and sent again.
    async 'crashes in isolation'(broker) {
      await apply('isolate', broker);
      await hold();
      await harm('crash', 'start', [broker]);
      await apply('rejoin', broker);
    },
    async delays(broker) {
      await app['brokers.setLatency']({ broker, latencyMs: random.between(20, 400) });
      await hold();
      await app['brokers.setLatency']({ broker, latencyMs: 0 });
    },
    // Its last replies are lost, so producers repeat what the followers already have.
    async 'crashes under delay'(broker) {
      await app['brokers.setLatency']({ broker, latencyMs: random.between(100, 400) });
      await hold();
      await harm('crash', 'start', [broker]);
      await app['brokers.setLatency']({ broker, latencyMs: 0 });
    },
    moves: move,
  };

  async function keepHarming(): Promise<void> {
    await soak.pause(QUIET_START_MS);
    while (soak.isRunning) {
      const name = random.chance(0.2) ? 'moves' : random.pick(Object.keys(episodes))!;
      await episodes[name]!(random.pick(BROKERS)).catch((error: unknown) =>
        soak.report('A fault was refused', `${name}: ${String(error)}`),
      );
      counts.set(name, (counts.get(name) ?? 0) + 1);
      await soak.pause(random.between(500, name === 'moves' ? 1000 : 5000));
    }
    await soak.settle('The cluster did not heal', async () => {
      const ailing = (await listPartitions(soak.product)).find(
        ({ leader, replicas }) => leader === null || replicas.some(({ inSync, moving }) => !inSync || moving),
      );
      return ailing && `${ailing.topic}-${ailing.partition}`;
    });
  }

  return {
    done: keepHarming(),
    audit: async () => `Faults: ${[...counts].map(([name, count]) => `${count} ${name}`).join(', ')}.`,
  };
}
