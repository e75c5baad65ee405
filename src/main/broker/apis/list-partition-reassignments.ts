import { ListPartitionReassignmentsApi } from '../../protocol/generated/list-partition-reassignments.ts';
import { defineApi } from '../api.ts';

export const listPartitionReassignments = defineApi(ListPartitionReassignmentsApi, {
  versions: { min: 0, max: 0 },
  handle({ topics }, { controller: { image } }) {
    const asked =
      topics ??
      [...image.topics()].map(({ name, partitions }) => ({ name, partitionIndexes: [...partitions.keys()] }));
    const listed = asked.map(({ name, partitionIndexes }) => ({
      name,
      partitions: partitionIndexes.flatMap((partitionIndex) => {
        const { replicas = [], move } = image.topicNamed(name)?.partitions[partitionIndex] ?? {};
        if (!move) return [];
        const addingReplicas = replicas.filter((id) => !move.from.includes(id));
        return {
          partitionIndex,
          replicas,
          addingReplicas,
          removingReplicas: replicas.filter((id) => !move.to.includes(id)),
        };
      }),
    }));
    return { errorMessage: null, topics: listed.filter(({ partitions }) => partitions.length > 0) };
  },
});
