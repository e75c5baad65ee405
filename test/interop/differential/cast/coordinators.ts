import { FindCoordinatorApi } from '../../../../src/main/protocol/generated/find-coordinator.ts';
import { IncrementalAlterConfigsApi } from '../../../../src/main/protocol/generated/incremental-alter-configs.ts';
import { InitProducerIdApi } from '../../../../src/main/protocol/generated/init-producer-id.ts';
import { OffsetFetchApi } from '../../../../src/main/protocol/generated/offset-fetch.ts';
import { type Broker, requireSuccess, Stage } from '../stage.ts';

/** Kafka creates its internal topics, loads them and fetches producer ids in the background. */
export async function awaitCoordinators(broker: Broker): Promise<void> {
  const stage = await Stage.open(broker, FindCoordinatorApi, 'newest', 'none');
  await stage.until(async () => {
    for (const keyType of [0, 1]) {
      const { coordinators } = await stage.peek(FindCoordinatorApi, {
        keyType,
        coordinatorKeys: ['a', 'b', 'c'],
      });
      coordinators.forEach(requireSuccess);
    }
    // These three ids fall in the three partitions.
    for (const id of ['a', 'b', 'c']) {
      (await stage.peek(OffsetFetchApi, { groups: [{ groupId: id, topics: null }] })).groups.forEach(
        requireSuccess,
      );
      requireSuccess(
        await stage.peek(InitProducerIdApi, { transactionalId: id, transactionTimeoutMs: 1000 }),
      );
    }
  });
  stage.close();
}

/** Kafka shows a change to a group once it is in the log. A fetch of stable offsets waits for that. */
export async function awaitGroupLog(stage: Stage, groupId = stage.topic): Promise<void> {
  await stage.peek(OffsetFetchApi, { groups: [{ groupId, topics: [] }], requireStable: true });
}

export async function configure(stage: Stage, kind: 'topic' | 'group', settings: Record<string, string>) {
  const resource = { resourceType: kind === 'topic' ? 2 : 32, resourceName: stage.topic };
  const configs = Object.entries(settings).map(([name, value]) => ({ name, value }));
  const { responses } = await stage.peek(IncrementalAlterConfigsApi, {
    resources: [{ ...resource, configs }],
  });
  responses.forEach(requireSuccess);
}
