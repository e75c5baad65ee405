import { OffsetForLeaderEpochApi } from '../../protocol/generated/offset-for-leader-epoch.ts';
import { orRefusal, Refusal } from '../../protocol/refusal.ts';
import { defineApi } from '../api.ts';

export const offsetForLeaderEpoch = defineApi(OffsetForLeaderEpochApi, {
  versions: { min: 2, max: 4 },
  handle: ({ topics }, { controller, replicas }) => ({
    topics: topics.map(({ topic, partitions }) => ({
      topic,
      partitions: partitions.map(({ partition, currentLeaderEpoch, leaderEpoch }) => {
        const leader = orRefusal(() =>
          replicas.requireLeader(controller.requireTopic(topic), partition, currentLeaderEpoch),
        );
        if (leader instanceof Refusal) return { partition, errorCode: leader.code };
        const { log, state } = leader.replica;
        if (leaderEpoch < 0 || leaderEpoch > state.leaderEpoch) return { partition };
        // The current epoch may not have written a batch yet, and then the log does not know it.
        if (leaderEpoch === state.leaderEpoch) return { partition, leaderEpoch, endOffset: log.logEndOffset };
        const { epoch, endOffset } = log.epochs.endOf(leaderEpoch, log.logEndOffset);
        return { partition, leaderEpoch: epoch, endOffset };
      }),
    })),
  }),
});
