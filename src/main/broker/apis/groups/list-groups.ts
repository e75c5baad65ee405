import { ListGroupsApi } from '../../../protocol/generated/list-groups.ts';
import { errorFields, orRefusal, Refusal } from '../../../protocol/refusal.ts';
import { defineApi } from '../../api.ts';

export const listGroups = defineApi(ListGroupsApi, {
  versions: { min: 0, max: 5 },
  handle({ statesFilter, typesFilter }, { groups }) {
    const shards = orRefusal(() => groups.requireShards());
    if (shards instanceof Refusal) return errorFields(shards);
    const hasState = toFilter(statesFilter.map((name) => name.trim()));
    const hasType = toFilter(typesFilter);
    return {
      groups: shards
        .flatMap((shard) => shard.all())
        .map(({ id, protocolType, state, protocol }) => ({
          groupId: id,
          protocolType,
          groupState: state,
          groupType: protocol,
        }))
        .filter(({ groupState, groupType }) => hasState(groupState) && hasType(groupType)),
    };
  },
});

function toFilter(names: readonly string[]): (name: string) => boolean {
  const wanted = new Set(names.map((name) => name.toLowerCase()));
  return (name) => wanted.size === 0 || wanted.has(name.toLowerCase());
}
