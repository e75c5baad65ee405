import { TRANSACTIONS_TOPIC } from '../../shared/topic-name.ts';
import { Coordinator, type CoordinatorHost } from '../coordinator/coordinator.ts';
import { Timers } from '../coordinator/timers.ts';
import { FIRST_CLEANUP_MS } from '../system/clock.ts';
import { Finisher } from './finisher.ts';
import type { MarkerRoute } from './markers.ts';
import { TransactionShard } from './shard.ts';
import { TransactionStore } from './transaction-store.ts';

export type TransactionCoordinator = Coordinator<TransactionStore, TransactionShard>;

export function transactionCoordinator(
  host: CoordinatorHost,
  replicasOf: MarkerRoute['replicasOf'],
): TransactionCoordinator {
  const { system, settings, controller } = host;
  const { clock } = system;
  return new Coordinator(host, {
    topic: TRANSACTIONS_TOPIC,
    newState: () => new TransactionStore(),
    open(log, signal) {
      const isCurrent = (): boolean => log.leader.isCurrent;
      const finisher = new Finisher(log, { clock, controller, replicasOf, isCurrent, signal });
      const shard = new TransactionShard(host, log, finisher);
      const timers = new Timers(clock);
      signal.addEventListener('abort', () => timers.close());
      timers.repeat(
        'timeouts',
        () => settings.number('transaction.abort.timed.out.transaction.cleanup.interval.ms'),
        () => shard.abortOverdue(),
      );
      timers.repeat(
        'expiry',
        () => settings.number('transaction.remove.expired.transaction.cleanup.interval.ms'),
        () => shard.expireIdle(),
      );
      timers.start('first expiry', FIRST_CLEANUP_MS, () => shard.expireIdle());
      return shard;
    },
  });
}
