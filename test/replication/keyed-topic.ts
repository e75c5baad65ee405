import { join } from 'node:path';
import type { CleanupAction } from '../../src/shared/api/cleanup.ts';
import { consumeRecords, keyedBatch, showRecord } from '../support/keyed.ts';
import { replicatedTopic } from './replicated-topic.ts';

export const PLACE = { topic: 't', partition: 0 };
export const WAIT_MS = 20_000;

/** `t-0` on three brokers, with small segments and these broker settings, and ways to write straight to its leader. */
export async function keyedTopic(settings: Record<string, string> = {}, dataFolder?: string) {
  const context = await replicatedTopic({
    settings: { 'log.segment.bytes': '1024', ...settings },
    ...(dataFolder && { dataFolder }),
  });
  const { cluster, control, state, connect } = context;
  const topic = () => cluster.controller.requireTopic('t');
  const leader = () =>
    cluster.requireNode(state().leader).broker!.services.replicas.requireLeader(topic(), 0);
  const replica = (broker: number) => cluster.requireNode(broker).broker!.store.find(topic().id, 0)!;
  const sequences = new Map<bigint, number>();
  /** Lets the followers copy, as `acks=all` would. */
  const settle = () => new Promise((resolve) => setImmediate(resolve));
  return {
    ...context,
    leader,
    replica,
    logDir: (broker: number) => join(context.dataFolder, `broker-${broker}`),
    /** One batch; with `producerId`, in that producer's transaction. */
    put: async (
      entries: string[],
      { producerId, timestamp }: { producerId?: bigint; timestamp?: bigint } = {},
    ) => {
      const baseSequence = sequences.get(producerId ?? -1n) ?? 0;
      sequences.set(producerId ?? -1n, baseSequence + entries.length);
      const batch = keyedBatch(entries, {
        ...(timestamp !== undefined && { timestamp }),
        ...(producerId !== undefined && {
          transactional: true,
          producer: { id: producerId, epoch: 0, baseSequence },
        }),
      });
      leader().append(batch, { waitsForIsr: false });
      await settle();
    },
    end: async (producerId: bigint, outcome: 'commit' | 'abort') => {
      leader().appendMarker({
        producerId,
        producerEpoch: 0,
        commit: outcome === 'commit',
        coordinatorEpoch: 4,
      });
      await settle();
    },
    consume: async (isolationLevel = 0) =>
      (await consumeRecords(await connect(state().leader), 't', isolationLevel)).map(showRecord),
    bases: (broker: number) => replica(broker).log.segments.map(({ baseOffset }) => Number(baseOffset)),
    configure: (configs: Record<string, string>) =>
      Promise.all(
        Object.entries(configs).map(([name, value]) =>
          control.setConfig({ type: 'topic', name: 't' }, name, value),
        ),
      ),
    preview: (action: CleanupAction, rollFirst = false) =>
      control.previewCleanup({ action, ...PLACE, rollFirst }),
    run: (action: CleanupAction, rollFirst = false) => control.cleanUp({ action, ...PLACE, rollFirst }),
  };
}
