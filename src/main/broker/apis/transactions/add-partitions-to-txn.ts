import { isInternalTopic } from '../../../../shared/topic-name.ts';
import { internalTopicRefusal } from '../../../coordinator/internal-topics.ts';
import { ErrorCode } from '../../../protocol/error-code.ts';
import { AddPartitionsToTxnApi } from '../../../protocol/generated/add-partitions-to-txn.ts';
import { awaitOrRefusal, errorFields, Refusal } from '../../../protocol/refusal.ts';
import { defineApi } from '../../api.ts';
import { topicOfPartition, transactionShard, withOlderFencing } from '../../coordinated.ts';

export const addPartitionsToTxn = defineApi(AddPartitionsToTxnApi, {
  // Later versions pass between Kafka's brokers.
  versions: { min: 0, max: 3 },
  async handle(request, services, { version }) {
    const { v3AndBelowTransactionalId: transactionalId, v3AndBelowTopics: topics } = request;
    const { v3AndBelowProducerId: producerId, v3AndBelowProducerEpoch: producerEpoch } = request;
    const partitions = topics.flatMap(({ name, partitions }) =>
      partitions.map((partition) => ({ topic: name, partition })),
    );
    const obstacle = (topic: string, partition: number): Refusal | null => {
      if (isInternalTopic(topic)) {
        return new Refusal(ErrorCode.TOPIC_AUTHORIZATION_FAILED, internalTopicRefusal(topic).message);
      }
      const found = topicOfPartition(services, topic, partition);
      return found instanceof Refusal ? found : null;
    };
    const outcome = partitions.some(({ topic, partition }) => obstacle(topic, partition))
      ? new Refusal(ErrorCode.OPERATION_NOT_ATTEMPTED, 'Another partition of the request was refused.')
      : await awaitOrRefusal(() =>
          transactionShard(services, transactionalId).addPartitions(
            { transactionalId, producerId, producerEpoch },
            partitions,
          ),
        );
    const shared = withOlderFencing(outcome, version >= 2);
    return {
      resultsByTopicV3AndBelow: topics.map(({ name, partitions }) => ({
        name,
        resultsByPartition: partitions.map((partitionIndex) => {
          const fields = errorFields(obstacle(name, partitionIndex) ?? shared);
          return { partitionIndex, ...fields, partitionErrorCode: fields.errorCode };
        }),
      })),
    };
  },
});
