import { unknownMember } from '../../../groups/refusals.ts';
import { LeaveGroupApi } from '../../../protocol/generated/leave-group.ts';
import { awaitOrRefusal, errorFields, Refusal } from '../../../protocol/refusal.ts';
import { defineApi } from '../../api.ts';
import { checkGroupId, inGroupShard } from '../../coordinated.ts';

export const leaveGroup = defineApi(LeaveGroupApi, {
  versions: { min: 0, max: 5 },
  async handle({ groupId, memberId, members }, services, { version }) {
    const leavers = version >= 3 ? members : [{ memberId, groupInstanceId: null, reason: null }];
    const outcomes = await awaitOrRefusal(() => {
      checkGroupId(groupId);
      return inGroupShard(
        services,
        groupId,
        (shard) =>
          shard.find(groupId)?.leave(leavers) ??
          leavers.map((leaver) => unknownMember(groupId, leaver.memberId)),
      );
    });
    if (outcomes instanceof Refusal) return errorFields(outcomes);
    if (version < 3) return errorFields(outcomes[0]);
    return { members: leavers.map((leaver, at) => ({ ...leaver, ...errorFields(outcomes[at]) })) };
  },
});
