/** What a group's coordinator says of it, asked without a client library. */
import { expect } from 'vitest';
import { ErrorCode } from '../../src/main/protocol/error-code.ts';
import { ConsumerGroupDescribeApi } from '../../src/main/protocol/generated/consumer-group-describe.ts';
import { ConsumerProtocolAssignmentCodec } from '../../src/main/protocol/generated/consumer-protocol-assignment.ts';
import { DescribeGroupsApi } from '../../src/main/protocol/generated/describe-groups.ts';
import { FindCoordinatorApi } from '../../src/main/protocol/generated/find-coordinator.ts';
import { OffsetFetchApi } from '../../src/main/protocol/generated/offset-fetch.ts';
import { Reader } from '../../src/main/protocol/reader.ts';
import { askAnyBroker, askBroker, type Target } from './target.ts';

export type Protocol = 'classic' | 'consumer';

export interface GroupState {
  protocol: Protocol;
  state: string;
  members: { id: string; partitions: number[] }[];
}

export async function findCoordinator(target: Target, key: string, of: 'group' | 'transaction' = 'group') {
  const request = { key, keyType: of === 'group' ? 0 : 1 };
  const found = await askAnyBroker(target, (client) => client.request(FindCoordinatorApi, 3, request));
  expect(found.errorCode).toBe(ErrorCode.NONE);
  return found;
}

const partitionsOf = (topics: { partitions: number[] }[]) =>
  topics.flatMap(({ partitions }) => partitions).sort((a, b) => a - b);

function decodeAssignment(bytes: Buffer) {
  if (bytes.length === 0) return [];
  return ConsumerProtocolAssignmentCodec.read(new Reader(bytes.subarray(2)), 0).assignedPartitions;
}

export async function describeGroup(target: Target, group: string): Promise<GroupState> {
  return askBroker((await findCoordinator(target, group)).port, async (client) => {
    const [consumer] = (await client.request(ConsumerGroupDescribeApi, 0, { groupIds: [group] })).groups;
    if (consumer!.errorCode === ErrorCode.NONE) {
      const members = consumer!.members.map(({ memberId, assignment }) => ({
        id: memberId,
        partitions: partitionsOf(assignment.topicPartitions),
      }));
      return { protocol: 'consumer', state: consumer!.groupState, members };
    }
    const [classic] = (await client.request(DescribeGroupsApi, 5, { groups: [group] })).groups;
    expect(classic!.errorCode).toBe(ErrorCode.NONE);
    const members = classic!.members.map(({ memberId, memberAssignment }) => ({
      id: memberId,
      partitions: partitionsOf(decodeAssignment(memberAssignment)),
    }));
    return { protocol: 'classic', state: classic!.groupState, members };
  });
}

/** The sum of the group's offsets: on topics without gaps, how many records it is done with. */
export async function committedTotal(target: Target, groupId: string): Promise<number> {
  const { topics, errorCode } = await askBroker((await findCoordinator(target, groupId)).port, (client) =>
    client.request(OffsetFetchApi, 7, { groupId, topics: null, requireStable: true }),
  );
  const partitions = topics.flatMap((topic) => topic.partitions);
  expect([errorCode, ...partitions.map((partition) => partition.errorCode)].filter(Boolean)).toEqual([]);
  return partitions.reduce((total, { committedOffset }) => total + Math.max(0, Number(committedOffset)), 0);
}
