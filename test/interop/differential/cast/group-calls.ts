import { expect } from 'vitest';
import type { Draft } from '../../../../src/main/protocol/api-codec.ts';
import { ConsumerGroupDescribeApi } from '../../../../src/main/protocol/generated/consumer-group-describe.ts';
import { DeleteGroupsApi } from '../../../../src/main/protocol/generated/delete-groups.ts';
import { DescribeGroupsApi } from '../../../../src/main/protocol/generated/describe-groups.ts';
import {
  ListGroupsApi,
  type ListGroupsRequest,
} from '../../../../src/main/protocol/generated/list-groups.ts';
import {
  OffsetCommitApi,
  type OffsetCommitRequest,
} from '../../../../src/main/protocol/generated/offset-commit.ts';
import {
  OffsetDeleteApi,
  type OffsetDeleteRequest,
} from '../../../../src/main/protocol/generated/offset-delete.ts';
import {
  OffsetFetchApi,
  type OffsetFetchRequest,
} from '../../../../src/main/protocol/generated/offset-fetch.ts';
import type { Stage } from '../stage.ts';
import { awaitGroupLog } from './coordinators.ts';

/** Requests about the scenario's group that need no member. */

export async function describeClassic(stage: Stage) {
  await awaitGroupLog(stage);
  return stage.call(DescribeGroupsApi, { groups: [stage.topic] });
}

export async function describeConsumers(stage: Stage) {
  await awaitGroupLog(stage);
  return stage.call(ConsumerGroupDescribeApi, { groupIds: [stage.topic] });
}

export async function listOwnGroups(stage: Stage, request: Draft<ListGroupsRequest> = {}) {
  await awaitGroupLog(stage);
  return stage.call(ListGroupsApi, request, {
    view: (reply) => ({ ...reply, groups: reply.groups.filter(({ groupId }) => groupId === stage.topic) }),
  });
}

export function deleteGroup(stage: Stage) {
  return stage.call(DeleteGroupsApi, { groupsNames: [stage.topic] });
}

export async function untilClassic(stage: Stage, groupState: string, size: number): Promise<void> {
  await stage.until(async () => {
    const [group] = (await stage.peek(DescribeGroupsApi, { groups: [stage.topic] })).groups;
    expect([group!.groupState, group!.members.length]).toEqual([groupState, size]);
  });
}

export async function untilConsumers(stage: Stage, size: number): Promise<void> {
  await stage.until(async () => {
    const [group] = (await stage.peek(ConsumerGroupDescribeApi, { groupIds: [stage.topic] })).groups;
    expect(group!.members).toHaveLength(size);
  });
}

export function offsetsOf(name: string, committedOffset: bigint, indexes = [0]) {
  return [{ name, partitions: indexes.map((partitionIndex) => ({ partitionIndex, committedOffset })) }];
}

/** As an admin, unless `request` says otherwise. */
export function commit(stage: Stage, request: Draft<OffsetCommitRequest> = {}) {
  return stage.call(OffsetCommitApi, {
    groupId: stage.topic,
    topics: offsetsOf(stage.topic, 5n),
    ...request,
  });
}

type Question = Draft<OffsetFetchRequest['groups'][number]> & { requireStable?: boolean };

/** Partitions 0 and 1, in the form of either generation of the request. */
export function fetchOffsets(stage: Stage, question: Question = {}) {
  const group = {
    groupId: stage.topic,
    topics: [{ name: stage.topic, partitionIndexes: [0, 1] }],
    ...question,
  };
  return stage.call(OffsetFetchApi, { ...group, groups: [group] });
}

export function deleteOffsets(stage: Stage, request: Draft<OffsetDeleteRequest> = {}) {
  return stage.call(OffsetDeleteApi, {
    groupId: stage.topic,
    topics: offsetsOf(stage.topic, 0n),
    ...request,
  });
}
