import { ClassicGroup } from '../../../groups/classic/group.ts';
import { subscriptionOf } from '../../../groups/classic/roster.ts';
import { otherProtocol } from '../../../groups/refusals.ts';
import type { Draft } from '../../../protocol/api-codec.ts';
import { ErrorCode } from '../../../protocol/error-code.ts';
import { type DescribedGroup, DescribeGroupsApi } from '../../../protocol/generated/describe-groups.ts';
import { errorFields, orRefusal, Refusal } from '../../../protocol/refusal.ts';
import { defineApi } from '../../api.ts';
import { ALL_GROUP_OPERATIONS } from '../authorized-operations.ts';

export const describeGroups = defineApi(DescribeGroupsApi, {
  versions: { min: 0, max: 6 },
  handle({ groups, includeAuthorizedOperations }, services, { version }) {
    const operations = includeAuthorizedOperations && { authorizedOperations: ALL_GROUP_OPERATIONS };
    return {
      groups: groups.map((groupId) => {
        const outcome = orRefusal(() => {
          const group = services.groups.shardFor(groupId).require(groupId);
          if (group instanceof ClassicGroup) return describe(group);
          throw otherProtocol(group);
        });
        if (!(outcome instanceof Refusal)) return { groupId, ...outcome, ...operations };
        if (outcome.code !== ErrorCode.GROUP_ID_NOT_FOUND) return { groupId, ...errorFields(outcome) };
        return { groupId, groupState: 'Dead', ...(version >= 6 ? errorFields(outcome) : operations) };
      }),
    };
  },
});

/** In a rebalance, no assignor is settled, and so no subscription is either. */
function describe({ state, protocolType, assignor, members }: ClassicGroup): Draft<DescribedGroup> {
  const isStable = state === 'Stable';
  return {
    groupState: state,
    protocolType,
    protocolData: (isStable ? assignor : null) ?? '',
    members: members.map((member) => ({
      memberId: member.id,
      groupInstanceId: member.instanceId,
      clientId: member.clientId,
      clientHost: member.clientHost,
      memberAssignment: member.assignment,
      ...(isStable && { memberMetadata: subscriptionOf(member, assignor) }),
    })),
  };
}
