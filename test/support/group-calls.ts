import { FindCoordinatorApi } from '../../src/main/protocol/generated/find-coordinator.ts';
import { OffsetCommitApi } from '../../src/main/protocol/generated/offset-commit.ts';
import { OffsetFetchApi } from '../../src/main/protocol/generated/offset-fetch.ts';
import { errorName } from '../../src/main/protocol/error-code.ts';
import { testCluster } from './test-cluster.ts';
import type { WireClient } from './wire-client.ts';

export const GROUP = 'g';

/** A cluster with the topic `t` of four partitions, and ways to reach whoever coordinates an id now. */
export async function coordinatedCluster(
  settings: Record<string, string> = {},
  options: { dataFolder?: string; brokers?: number } = {},
) {
  const hosted = await testCluster({ settings, topics: [{ name: 't', partitions: 4 }], ...options });
  const coordinatorOf = async (key = GROUP, keyType = 0) => {
    const asked = await hosted.connect(hosted.cluster.nodes.find(({ state }) => state === 'up')!.id);
    const { nodeId } = await asked.request(FindCoordinatorApi, 3, { key, keyType });
    asked.close();
    return nodeId;
  };
  return {
    ...hosted,
    coordinatorOf,
    connectTo: async (key = GROUP, keyType = 0) => hosted.connect(await coordinatorOf(key, keyType)),
    /** What the timeline says of the group, oldest first. */
    story: () =>
      hosted.control
        .events({ group: GROUP, limit: 100 })
        .map(({ message }) => message)
        .toReversed(),
  };
}

export type CoordinatedCluster = Awaited<ReturnType<typeof coordinatedCluster>>;

export function codeOf({ errorCode }: { errorCode: number }) {
  return errorName(errorCode);
}

export async function commit(
  client: WireClient,
  offset: bigint,
  { groupId = GROUP, memberId = '', generation = -1, topic = 't', partition = 0, metadata = '' } = {},
) {
  const partitions = [{ partitionIndex: partition, committedOffset: offset, committedMetadata: metadata }];
  const request = {
    groupId,
    memberId,
    generationIdOrMemberEpoch: generation,
    topics: [{ name: topic, partitions }],
  };
  return codeOf((await client.request(OffsetCommitApi, 9, request)).topics[0]!.partitions[0]!);
}

/** The offset, or the name of the error. */
export async function committed(
  client: WireClient,
  { groupId = GROUP, topic = 't', partition = 0, requireStable = false } = {},
) {
  const topics = [{ name: topic, partitionIndexes: [partition] }];
  const [group] = (await client.request(OffsetFetchApi, 9, { groups: [{ groupId, topics }], requireStable }))
    .groups;
  if (group!.errorCode) return codeOf(group!);
  const found = group!.topics[0]!.partitions[0]!;
  return found.errorCode ? codeOf(found) : found.committedOffset;
}
