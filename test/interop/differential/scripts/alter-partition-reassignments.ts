import {
  AlterPartitionReassignmentsApi,
  type AlterPartitionReassignmentsRequest,
  type AlterPartitionReassignmentsResponse,
} from '../../../../src/main/protocol/generated/alter-partition-reassignments.ts';
import { script, type Scenario } from '../stage.ts';

function moving(
  replicas: number[] | null,
  indexes = [0],
): Scenario<AlterPartitionReassignmentsRequest, AlterPartitionReassignmentsResponse> {
  return async (stage) => {
    await stage.createTopic();
    const partitions = indexes.map((partitionIndex) => ({ partitionIndex, replicas }));
    return stage.ask({ topics: [{ name: stage.topic, partitions }] });
  };
}

export const alterPartitionReassignments = script(AlterPartitionReassignmentsApi, {
  'to where it is': moving([0]),
  'to no broker': moving([]),
  'to an unknown broker': moving([0, 7]),
  'to a negative broker': moving([-1]),
  'to one broker twice': moving([0, 0]),
  'cancelling no move': moving(null),
  'no partitions': moving([0], []),
  'repeated and unknown partitions': moving([0], [0, 0, 1, -1]),
  'no topics': (stage) => stage.ask({ topics: [] }),
  'an unknown topic': (stage) =>
    stage.ask({ topics: [{ name: stage.topic, partitions: [{ replicas: [0] }] }] }),
});
