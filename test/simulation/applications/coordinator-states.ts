import { isDeepStrictEqual } from 'node:util';
import type { ReplayedState } from '../../../src/main/coordinator/state-log.ts';
import { GroupStore } from '../../../src/main/groups/group-store.ts';
import { Refusal } from '../../../src/main/protocol/refusal.ts';
import { TransactionStore } from '../../../src/main/transactions/transaction-store.ts';
import { OFFSETS_TOPIC, TRANSACTIONS_TOPIC } from '../../../src/shared/topic-name.ts';
import type { World } from '../world.ts';
import type { Entry } from './entries.ts';
import type { Ledger } from './ledger.ts';
import type { Ledgers } from './ledgers.ts';

type Store = GroupStore | TransactionStore;

/** What the internal topics say when every replicated record is replayed, and none is compacted away. */
export class CoordinatorStates {
  private readonly stores = new Map<string, Store>();

  constructor(
    private readonly world: World,
    private readonly ledgers: Ledgers,
  ) {
    ledgers.listeners.push((entry, ledger) => {
      const store = this.stores.get(ledger.name) ?? newStore(ledger);
      if (!store) return;
      this.stores.set(ledger.name, store);
      replay(store, entry);
    });
  }

  group(id: string) {
    for (const store of this.stores.values()) {
      if (!(store instanceof GroupStore)) continue;
      const [classic, consumer] = [store.classicGroups.get(id), store.consumerGroups.get(id)];
      if (classic ?? consumer) return { classic, consumer };
    }
    return {};
  }

  openTransactions() {
    return [...this.stores.values()].flatMap((store) =>
      store instanceof TransactionStore ? store.open() : [],
    );
  }

  /** True for a user's topic. */
  rebuildsFrom(ledger: Ledger, entries: Entry[]) {
    const store = newStore(ledger);
    if (!store) return true;
    for (const entry of entries) replay(store, entry);
    this.world.journal.count('states rebuilt from compacted logs');
    return this.matches(ledger, store);
  }

  /** A running coordinator may be ahead of the ledger, so only those whose log is wholly replicated are judged. */
  checkRunning() {
    const logs = (this.world.cluster?.nodes ?? []).flatMap(({ state, broker }) => {
      if (state !== 'up' || !broker) return [];
      const { groups, transactions } = broker.services;
      return [
        ...[...groups.shards().values()].flatMap((shard) =>
          shard instanceof Refusal ? [] : shard.context.log,
        ),
        ...[...transactions.shards().values()].flatMap((shard) =>
          shard instanceof Refusal ? [] : shard.log,
        ),
      ];
    });
    this.ledgers.catchUp();
    for (const { leader, state } of logs) {
      const { name, log, brokerId } = leader.replica;
      const ledger = this.ledgers.named(name);
      if (log.logEndOffset > ledger.end || this.matches(ledger, state)) continue;
      this.world.journal.fail(
        `The coordinator of ${name} on broker ${brokerId} differs from what its log says.`,
      );
    }
  }

  private matches(ledger: Ledger, store: Store) {
    return isDeepStrictEqual(contentOf(store), contentOf(this.stores.get(ledger.name) ?? newStore(ledger)!));
  }
}

function newStore({ topic }: Ledger) {
  if (topic === OFFSETS_TOPIC) return new GroupStore();
  return topic === TRANSACTIONS_TOPIC ? new TransactionStore() : null;
}

function replay(store: ReplayedState, { offset, key, value, marker, isTransactional, producerId }: Entry) {
  const id = BigInt(producerId);
  if (marker) {
    store.applyMarker?.({
      producerId: id,
      commit: marker === 'commit',
      producerEpoch: 0,
      coordinatorEpoch: 0,
    });
  } else {
    store.apply(
      { offset: BigInt(offset), key, value, timestamp: 0n, headers: [] },
      isTransactional ? id : null,
    );
  }
}

function contentOf(store: Store) {
  if (store instanceof TransactionStore) return store.transactions;
  const { offsets, classicGroups, consumerGroups } = store;
  const inOrder = <Offset extends { recordOffset: bigint }>(list: Offset[]) =>
    list.sort((a, b) => Number(a.recordOffset - b.recordOffset));
  const ids = [...new Set(offsets.groupIds())];
  return {
    classicGroups,
    consumerGroups,
    committed: inOrder(ids.flatMap((id) => offsets.of(id))),
    pending: inOrder(ids.flatMap((id) => offsets.pendingOf(id))),
  };
}
