import { deleteOffsets } from '../../../groups/offsets.ts';
import { OffsetDeleteApi } from '../../../protocol/generated/offset-delete.ts';
import { awaitOrRefusal, errorFields, Refusal } from '../../../protocol/refusal.ts';
import { defineApi } from '../../api.ts';
import { checkGroupId, inGroupShard, topicOfPartition } from '../../coordinated.ts';

export const offsetDelete = defineApi(OffsetDeleteApi, {
  versions: { min: 0, max: 0 },
  async handle({ groupId, topics }, services) {
    const partitions = topics.flatMap(({ name, partitions }) =>
      partitions.map(({ partitionIndex }) => ({ topic: name, partition: partitionIndex })),
    );
    const refusals = await awaitOrRefusal(() => {
      checkGroupId(groupId);
      return inGroupShard(services, groupId, (shard) => deleteOffsets(shard, groupId, partitions));
    });
    if (refusals instanceof Refusal) return errorFields(refusals);
    return {
      topics: topics.map(({ name, partitions }) => ({
        name,
        partitions: partitions.map(({ partitionIndex }) => {
          const topic = topicOfPartition(services, name, partitionIndex);
          return { partitionIndex, ...errorFields(topic instanceof Refusal ? topic : refusals.get(name)) };
        }),
      })),
    };
  },
});
