import { ListPartitionReassignmentsApi } from '../../../../src/main/protocol/generated/list-partition-reassignments.ts';
import { script } from '../stage.ts';

/** Nothing can move on one broker. replication-tools.test.ts lists moves under way. */
export const listPartitionReassignments = script(ListPartitionReassignmentsApi, {
  everything: (stage) => stage.ask({ topics: null }),
  async 'partitions at rest, and unknown ones'(stage) {
    await stage.createTopic();
    return stage.ask({ topics: [{ name: stage.topic, partitionIndexes: [0, 1, -1] }] });
  },
  'an unknown topic': (stage) => stage.ask({ topics: [{ name: stage.topic, partitionIndexes: [0] }] }),
});
