import type { Draft } from '../../../../src/main/protocol/api-codec.ts';
import {
  OffsetForLeaderEpochApi,
  type OffsetForLeaderEpochRequest,
  type OffsetForLeaderEpochResponse,
  type OffsetForLeaderPartition,
} from '../../../../src/main/protocol/generated/offset-for-leader-epoch.ts';
import { batch } from '../batch.ts';
import { script, type Scenario } from '../stage.ts';

/** Partition 0 holds two records, and partition 1 none. */
function asking(
  ...partitions: Draft<OffsetForLeaderPartition>[]
): Scenario<OffsetForLeaderEpochRequest, OffsetForLeaderEpochResponse> {
  return async (stage) => {
    await stage.createTopic(2);
    await stage.append([batch(), batch()]);
    return stage.ask({ replicaId: -1, topics: [{ topic: stage.topic, partitions }] });
  };
}

export const offsetForLeaderEpoch = script(OffsetForLeaderEpochApi, {
  'the current epoch': asking({ partition: 0, currentLeaderEpoch: 0 }, { partition: 1 }),
  'an epoch yet to come, and none': asking(
    { partition: 0, leaderEpoch: 1 },
    { partition: 1, leaderEpoch: -1 },
  ),
  'a wrong current epoch': asking(
    { partition: 0, currentLeaderEpoch: 1 },
    { partition: 1, currentLeaderEpoch: -2 },
  ),
  'an unknown partition': asking({ partition: 2 }),
  'an unknown topic': (stage) => stage.ask({ topics: [{ topic: stage.topic, partitions: [{}] }] }),
});
