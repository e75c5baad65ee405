/** A consumer group whose members come, go and are killed. */
import { type Client, startClient } from './clients/client.ts';
import type { Ledger } from './producers.ts';
import type { Soak, Workload } from './soak.ts';
import { TOPICS } from './topics.ts';

/** How long a member stays. A JVM is costly to start, so it stays longer. */
const SEATS = [
  { library: 'java', stayMs: [60_000, 180_000] },
  { library: 'librdkafka', stayMs: [5000, 40_000] },
] as const;

interface PartitionHistory {
  /** What the group was given, by offset. */
  keys: string[];
  commits: { offset: number; timeMs: number }[];
}

export function startGroup(soak: Soak, protocol: 'classic' | 'consumer', ledger: Ledger): Workload {
  const group = `${protocol}-readers`;
  const histories = Array.from({ length: TOPICS.orders.partitions }, (): PartitionHistory => ({
    keys: [],
    commits: [],
  }));
  const counts = { left: 0, killed: 0, redelivered: 0 };

  function join(library: 'java' | 'librdkafka'): Client {
    /** A partition has a time from its assignment until its first record, and from then on a position. */
    const places = new Map<number, { assignedAtMs: number } | { position: number }>();
    return startClient(soak, library, ['consume', group, protocol, 'orders'], ([kind, ...words]) => {
      const [partition = 0, figure = 0, timeMs = 0] = words.map(Number);
      const { keys, commits } = histories[partition]!;
      if (kind === 'assigned') return void places.set(partition, { assignedAtMs: figure });
      if (kind === 'committed') return void commits.push({ offset: figure, timeMs });

      const [offset, key = ''] = [figure, words[2]];
      const where = `${group}, ${library}, orders-${partition}@${offset}`;
      const place = places.get(partition);
      if (place && 'assignedAtMs' in place) {
        const commit = commits.findLast((each) => each.timeMs < place.assignedAtMs);
        if (commit && offset < commit.offset) {
          soak.report('A group went back behind its commit', `${where}, after ${commit.offset}`);
        }
      } else if (offset !== place?.position) {
        soak.report('A member skipped or repeated records', `${where}, in place of ${place?.position}`);
      }
      places.set(partition, { position: offset + 1 });
      if (keys[offset] !== undefined) counts.redelivered++;
      if ((keys[offset] ??= key) !== key) soak.report('An offset gave two records', where);
    });
  }

  async function fillSeat({ library, stayMs: [least, most] }: (typeof SEATS)[number]): Promise<void> {
    const random = soak.newRandom();
    while (soak.isRunning) {
      const member = join(library);
      await soak.pause(random.between(least, most));
      const isKilled = random.chance(0.4);
      await (isKilled ? member.kill() : member.finish());
      counts[isKilled ? 'killed' : 'left']++;
      await soak.pause(random.between(0, 5000));
    }
  }

  return {
    done: Promise.all(SEATS.map(fillSeat)),
    async audit() {
      const last = join('java');
      await awaitNoLag(soak, group);
      await last.finish();
      for (const { topic, partition, offset, key } of ledger.records) {
        if (topic !== 'orders' || offset === undefined || histories[partition]!.keys[offset] === key) {
          continue;
        }
        soak.report('A group missed a record', `${group}, ${key} at orders-${partition}@${offset}`);
      }
      return `In ${group}, ${counts.left} members left and ${counts.killed} were killed; ${counts.redelivered} uncommitted records were read again.`;
    },
  };
}

export function awaitNoLag(soak: Soak, group: string): Promise<void> {
  return soak.settle('A group still has lag', async () => {
    const partitions = await soak.product.app['groups.partitions']({ group, start: 0, limit: 100 });
    const caughtUp = partitions.filter(({ offsetLag }) => offsetLag === 0n);
    if (caughtUp.length === TOPICS.orders.partitions) return undefined;
    return `${group} is behind by ${partitions.map(({ offsetLag }) => offsetLag).join(', ')}`;
  });
}
