import { topicNameProblem } from '../../../shared/topic-name.ts';
import { ErrorCode } from '../../protocol/error-code.ts';
import { DescribeProducersApi } from '../../protocol/generated/describe-producers.ts';
import { errorFields, orRefusal, Refusal } from '../../protocol/refusal.ts';
import { defineApi } from '../api.ts';

export const describeProducers = defineApi(DescribeProducersApi, {
  versions: { min: 0, max: 0 },
  handle: ({ topics }, { controller, replicas }) => ({
    topics: topics.map(({ name, partitionIndexes }) => ({
      name,
      partitions: partitionIndexes.map((partitionIndex) => {
        const replica = orRefusal(() => {
          const problem = topicNameProblem(name);
          if (problem) throw new Refusal(ErrorCode.INVALID_TOPIC_EXCEPTION, problem);
          const topic = controller.requireTopic(name);
          // As in Kafka, a follower answers too, which lets a tool compare replicas.
          return (
            replicas.store.find(topic.id, partitionIndex) ??
            replicas.requireLeader(topic, partitionIndex).replica
          );
        });
        if (replica instanceof Refusal) return { partitionIndex, ...errorFields(replica) };
        const activeProducers = replica.log.producers.latestEntries().map((entry) => ({
          producerId: entry.producerId,
          producerEpoch: entry.producerEpoch,
          lastSequence: entry.lastSequence,
          lastTimestamp: entry.timestamp,
          coordinatorEpoch: entry.coordinatorEpoch,
          currentTxnStartOffset: entry.currentTxnFirstOffset,
        }));
        return { partitionIndex, activeProducers };
      }),
    })),
  }),
});
