import { setMaxListeners } from 'node:events';
import type { StateLog } from '../coordinator/state-log.ts';
import { Refusal } from '../protocol/refusal.ts';
import { delay } from '../system/clock.ts';
import { deliverMarker, type MarkerRoute } from './markers.ts';
import { toRecord, type Transaction, type TransactionStore } from './transaction-store.ts';

const RETRY_MS = 100;
/** After this a producer is told to ask again, as Kafka tells it at once. */
const MAX_WAIT_MS = 1000;

/**
 * The second phase of a commit or an abort. Once the decision is safe in the log, it writes a marker to every
 * partition and then records that it has. It gives up only with its term, and the next coordinator starts over.
 */
export class Finisher {
  private readonly waiters = new Map<string, Set<() => void>>();

  constructor(
    private readonly log: StateLog<TransactionStore>,
    private readonly route: MarkerRoute,
  ) {
    // Each partition that is out of reach listens to it.
    setMaxListeners(0, route.signal);
  }

  start(transaction: Transaction): void {
    const waiters = new Set<() => void>();
    this.waiters.set(transaction.id, waiters);
    void this.finish(transaction, () => {
      this.waiters.delete(transaction.id);
      for (const wake of waiters) wake();
    });
  }

  /** Lets a producer's next request wait the moment that markers usually take, and so spares it a back-off. */
  whenDone(id: string): Promise<void> | null {
    const waiters = this.waiters.get(id);
    if (!waiters) return null;
    return new Promise((resolve) => {
      const cancel = this.route.clock.after(MAX_WAIT_MS, wake);
      waiters.add(wake);

      function wake(): void {
        cancel();
        waiters?.delete(wake);
        resolve();
      }
    });
  }

  private async finish(transaction: Transaction, onDone: () => void): Promise<void> {
    const { log, route } = this;
    const { producerId, producerEpoch, partitions } = transaction;
    const commit = transaction.state === 'PrepareCommit';
    const marker = { producerId, producerEpoch, commit, coordinatorEpoch: log.leader.epoch };
    await this.persist(() => log.committed());
    await Promise.all(partitions.map((partition) => deliverMarker(marker, partition, route)));
    await this.persist(() => {
      const state = commit ? 'CompleteCommit' : 'CompleteAbort';
      log.append([toRecord({ ...transaction, state, partitions: [], updatedAtMs: route.clock.nowMs() })]);
    });
    onDone();
  }

  private async persist(step: () => Promise<void> | void): Promise<void> {
    const { clock, signal, isCurrent } = this.route;
    while (isCurrent()) {
      try {
        return await step();
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
      }
      await delay(clock, RETRY_MS, signal);
    }
  }
}
