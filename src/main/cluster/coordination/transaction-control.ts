import type { Arguments, Result } from '../../../shared/api/calls.ts';
import { CordwoodError } from '../../../shared/errors.ts';
import { quote } from '../../coordinator/quote.ts';
import { orRefusal, Refusal } from '../../protocol/refusal.ts';
import { writeMarker } from '../../transactions/markers.ts';
import type { LiveCluster } from './live-cluster.ts';
import {
  describeSurvey,
  surveyTransactions,
  type Unmarked,
  unmarkedByProducer,
} from './open-transactions.ts';

export interface TransactionControl {
  transactions(query: Arguments<'transactions.list'>): Result<'transactions.list'>;
  /** A producer may have a hanging transaction beside its live one, and `hanging` picks that. */
  abortTransaction(producerId: bigint, hanging?: boolean): Promise<void>;
}

export function controlTransactions(cluster: LiveCluster): TransactionControl {
  return {
    transactions({ start, limit }) {
      const survey = surveyTransactions(cluster);
      const all = describeSurvey(survey);
      const { unavailablePartitions } = survey;
      return { transactions: all.slice(start, start + limit), total: all.length, unavailablePartitions };
    },

    async abortTransaction(producerId, hanging = false) {
      const survey = surveyTransactions(cluster);
      const own = hanging
        ? undefined
        : survey.coordinated.find(({ transaction }) => transaction.producerId === producerId);
      const strays = own ? [] : (survey.strays.get(producerId) ?? []);
      if (!own && strays.length === 0) {
        throw new CordwoodError(
          'not-found',
          `Producer ${producerId} has no open transaction. It may just have ended.`,
        );
      }
      if (
        !own &&
        describeSurvey(survey).some((open) => open.producerId === producerId && open.state === 'Unknown')
      ) {
        throw new CordwoodError(
          'refused',
          'Its coordinator is unavailable, and may have decided to commit it. Start the brokers that are down first.',
        );
      }
      if (own?.transaction.state === 'PrepareCommit') {
        throw new CordwoodError(
          'refused',
          `The transaction of ${quote(own.transaction.id)} is committed. It ends once all its partitions are online.`,
        );
      }
      if (own?.transaction.state === 'Ongoing') own.shard.abort(own.transaction, 'an admin asked for it');
      const { clock } = cluster.system;
      await Promise.all([
        own?.shard.whenEnded(own.transaction.id),
        ...strays.map(async (stray) => {
          await writeMarker(stray.leader, { ...stray, commit: false }, clock);
          announce(cluster, stray, 'an admin asked for it');
        }),
      ]);
    },
  };
}

/**
 * A power cut can take the end of one log and spare another's, and so leave records that no coordinator will ever
 * mark. They would hold consumers back for ever, and nothing says that they were committed.
 */
export async function abortHangingTransactions(cluster: LiveCluster): Promise<void> {
  if (unmarkedByProducer(cluster).size === 0) return;
  for (const { broker } of cluster.nodes) await broker?.services.transactions.loaded();
  const { strays, unavailablePartitions } = surveyTransactions(cluster);
  if (unavailablePartitions.length > 0) return;
  for (const stray of [...strays.values()].flat()) {
    // Where it cannot be written, the transaction stays in the app's list, for an admin to abort.
    const written = orRefusal(() => stray.leader.appendMarker({ ...stray, commit: false }));
    if (!(written instanceof Refusal)) announce(cluster, stray, 'no coordinator knew of it at start-up');
  }
}

function announce(
  { timeline }: LiveCluster,
  { leader: { replica }, producerId }: Unmarked,
  cause: string,
): void {
  timeline.report({
    kind: 'transaction',
    severity: 'warning',
    brokers: [replica.brokerId],
    partition: replica.name,
    text: `The hanging transaction of producer ${producerId} in {} was aborted because ${cause}.`,
  });
}
