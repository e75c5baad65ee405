import { quote } from '../../../coordinator/quote.ts';
import { indexesByTopic } from '../../../format/partition-folder-name.ts';
import { ErrorCode } from '../../../protocol/error-code.ts';
import { DescribeTransactionsApi } from '../../../protocol/generated/describe-transactions.ts';
import { errorFields, orRefusal, Refusal } from '../../../protocol/refusal.ts';
import { defineApi } from '../../api.ts';
import { transactionShard } from '../../coordinated.ts';

export const describeTransactions = defineApi(DescribeTransactionsApi, {
  versions: { min: 0, max: 0 },
  handle: ({ transactionalIds }, services) => ({
    transactionStates: transactionalIds.map((transactionalId) => {
      const found =
        orRefusal(() => transactionShard(services, transactionalId).find(transactionalId)) ??
        new Refusal(
          ErrorCode.TRANSACTIONAL_ID_NOT_FOUND,
          `There is no transactional id ${quote(transactionalId)}.`,
        );
      if (found instanceof Refusal) return { transactionalId, ...errorFields(found) };
      return {
        transactionalId,
        transactionState: found.state,
        transactionTimeoutMs: found.timeoutMs,
        transactionStartTimeMs: BigInt(found.startedAtMs),
        producerId: found.producerId,
        producerEpoch: found.producerEpoch,
        topics: [...indexesByTopic(found.partitions)].map(([topic, partitions]) => ({ topic, partitions })),
      };
    }),
  }),
});
