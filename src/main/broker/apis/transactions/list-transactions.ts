import { compilePattern } from '../../../coordinator/pattern.ts';
import { ListTransactionsApi } from '../../../protocol/generated/list-transactions.ts';
import { errorFields, orRefusal, Refusal } from '../../../protocol/refusal.ts';
import { TRANSACTION_STATES } from '../../../transactions/transaction-store.ts';
import { defineApi } from '../../api.ts';

const KNOWN_STATES: ReadonlySet<string> = new Set(TRANSACTION_STATES);

export const listTransactions = defineApi(ListTransactionsApi, {
  versions: { min: 0, max: 2 },
  handle(request, { transactions, clock }) {
    const { durationFilter, transactionalIdPattern: pattern } = request;
    const states = new Set(request.stateFilters);
    const producerIds = new Set(request.producerIdFilters);
    const listed = orRefusal(() => {
      const isMatch = pattern ? compilePattern(pattern) : (): boolean => true;
      return transactions
        .requireShards()
        .flatMap((shard) => [...shard.log.state.transactions.values()])
        .filter(
          ({ id, state, producerId, startedAtMs }) =>
            (states.size === 0 || states.has(state)) &&
            (producerIds.size === 0 || producerIds.has(producerId)) &&
            (durationFilter < 0n || clock.nowMs() - startedAtMs > durationFilter) &&
            isMatch(id),
        );
    });
    if (listed instanceof Refusal) return errorFields(listed);
    return {
      unknownStateFilters: [...states].filter((state) => !KNOWN_STATES.has(state)),
      transactionStates: listed.map(({ id, producerId, state }) => ({
        transactionalId: id,
        producerId,
        transactionState: state,
      })),
    };
  },
});
