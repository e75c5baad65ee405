import { DeleteGroupsApi } from '../../../protocol/generated/delete-groups.ts';
import { awaitOrRefusal, errorFields } from '../../../protocol/refusal.ts';
import { defineApi } from '../../api.ts';
import { inGroupShard } from '../../coordinated.ts';

export const deleteGroups = defineApi(DeleteGroupsApi, {
  versions: { min: 0, max: 2 },
  async handle({ groupsNames }, services) {
    const results = [...new Set(groupsNames)].map(async (groupId) => {
      const outcome = await awaitOrRefusal(() =>
        inGroupShard(services, groupId, (shard) => shard.delete(groupId)),
      );
      return { groupId, ...errorFields(outcome) };
    });
    return { results: await Promise.all(results) };
  },
});
