import type { PartitionKey } from '../../../groups/consumer/assignment.ts';
import { ConsumerGroup } from '../../../groups/consumer/group.ts';
import { byTopicName } from '../../../groups/consumer/named-partitions.ts';
import { otherProtocol } from '../../../groups/refusals.ts';
import type { Draft } from '../../../protocol/api-codec.ts';
import {
  type Assignment,
  ConsumerGroupDescribeApi,
  type DescribedGroup,
} from '../../../protocol/generated/consumer-group-describe.ts';
import { errorFields, orRefusal, Refusal } from '../../../protocol/refusal.ts';
import { defineApi } from '../../api.ts';
import { checkGroupId } from '../../coordinated.ts';
import { ALL_GROUP_OPERATIONS } from '../authorized-operations.ts';

const MemberType = { classic: 0, consumer: 1 };

export const consumerGroupDescribe = defineApi(ConsumerGroupDescribeApi, {
  versions: { min: 0, max: 1 },
  handle({ groupIds, includeAuthorizedOperations }, { groups }) {
    const operations = includeAuthorizedOperations && { authorizedOperations: ALL_GROUP_OPERATIONS };
    return {
      groups: groupIds.map((groupId) => {
        const outcome = orRefusal(() => {
          checkGroupId(groupId);
          const group = groups.shardFor(groupId).require(groupId);
          if (group instanceof ConsumerGroup) return describe(group);
          // This is what sends an admin client on to DescribeGroups.
          throw otherProtocol(group);
        });
        return {
          groupId,
          ...(outcome instanceof Refusal ? errorFields(outcome) : { ...outcome, ...operations }),
        };
      }),
    };
  },
});

function describe(group: ConsumerGroup): Draft<DescribedGroup> {
  const { state, members, context } = group.planner;
  const toAssignment = (keys: Iterable<PartitionKey>): Assignment => ({
    topicPartitions: byTopicName(keys, context.topics).map((entry) => ({ ...entry, topicName: entry.topic })),
  });
  return {
    groupState: group.state,
    groupEpoch: state.epoch,
    assignmentEpoch: state.targetEpoch,
    assignorName: group.assignor,
    members: members.map((member) => {
      const { epoch, assigned, revoking } = state.progressOf(member.id);
      return {
        ...member,
        memberId: member.id,
        memberEpoch: epoch,
        assignment: toAssignment([...assigned.keys(), ...revoking.keys()]),
        targetAssignment: toAssignment(state.targetOf(member.id)),
        memberType: member.classicMemberMetadata ? MemberType.classic : MemberType.consumer,
      };
    }),
  };
}
