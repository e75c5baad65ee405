import { requirePartition } from '../../controller/metadata-image.ts';
import { AlterPartitionReassignmentsApi } from '../../protocol/generated/alter-partition-reassignments.ts';
import { errorFields, orRefusal } from '../../protocol/refusal.ts';
import { defineApi } from '../api.ts';

export const alterPartitionReassignments = defineApi(AlterPartitionReassignmentsApi, {
  versions: { min: 0, max: 0 },
  async handle({ topics }, { controller }) {
    const responses = topics.map(({ name, partitions }) => ({
      name,
      partitions: partitions.map(({ partitionIndex, replicas }) => {
        const outcome = orRefusal(() => {
          const partition = requirePartition(controller.requireTopic(name), partitionIndex);
          controller.leadership.move(new Map([[partition, replicas]]));
        });
        return { partitionIndex, ...errorFields(outcome) };
      }),
    }));
    await controller.synced();
    return { errorMessage: null, responses };
  },
});
