/** In a failover the metadata log's sync queues behind every partition's, just when all clients come asking. */
import { expect, onTestFinished, test, vi } from 'vitest';
import { ErrorCode } from '../../src/main/protocol/error-code.ts';
import { FindCoordinatorApi } from '../../src/main/protocol/generated/find-coordinator.ts';
import { InitProducerIdApi } from '../../src/main/protocol/generated/init-producer-id.ts';
import { testCluster } from '../support/test-cluster.ts';
import type { WireClient } from '../support/wire-client.ts';

const initProducer = (client: WireClient, transactionalId: string | null) =>
  client.request(InitProducerIdApi, 4, { transactionalId, transactionTimeoutMs: 60_000, producerEpoch: -1 });

const QUESTIONS: Record<string, (client: WireClient) => Promise<{ errorCode: number }>> = {
  'a coordinator': (client) => client.request(FindCoordinatorApi, 3, { key: 'billing', keyType: 0 }),
  'a producer id': (client) => initProducer(client, null),
  "a transactional producer's id": (client) => initProducer(client, 'till'),
};

test.each(Object.entries(QUESTIONS))(
  'a request for %s waits for its own metadata, and no other',
  async (_, ask) => {
    const { client, connect, control, probe } = await testCluster({ brokers: 1 });
    await client.request(FindCoordinatorApi, 3, { key: 'till', keyType: 1 });
    function holdSyncs() {
      const held = { count: 0, release: () => {} };
      const released = new Promise<void>((resolve) => (held.release = resolve));
      probe.sync = async (path) => {
        if (!path.includes('metadata-0')) return;
        held.count++;
        await released;
      };
      onTestFinished(held.release);
      return held;
    }

    const own = holdSyncs();
    const answered = vi.fn();
    const first = ask(client).then(answered);
    await vi.waitFor(() => expect(own.count).toBeGreaterThan(0), 20_000);
    // A reply that had not waited would come before this round trip's.
    await (await connect()).request(FindCoordinatorApi, 3, { key: '', keyType: 9 });
    expect(answered).not.toHaveBeenCalled();
    own.release();
    await first;

    const other = holdSyncs();
    const creating = control.createTopic({ name: 'unrelated' });
    expect((await ask(client)).errorCode).toBe(ErrorCode.NONE);
    other.release();
    await creating;
  },
);
