import { partitionFolderName } from '../../../src/main/format/partition-folder-name.ts';
import { isEnding, TransactionStore } from '../../../src/main/transactions/transaction-store.ts';
import { TRANSACTIONS_TOPIC } from '../../../src/shared/topic-name.ts';
import type { World } from '../world.ts';
import type { Ledgers } from './ledgers.ts';

/** Checks that a marker ends a transaction only once the decision for it is replicated. */
export function watchDecisions(world: World, ledgers: Ledgers) {
  /** By outcome, producer and partition: decisions less markers. */
  const credits = new Map<string, number>();
  const marked: string[] = [];
  const credit = (name: string, change: number) => credits.set(name, (credits.get(name) ?? 0) + change);

  ledgers.listeners.push(({ offset, key, value, marker, span, producerId }, ledger) => {
    if (marker && span) {
      marked.push(`${marker} of producer ${producerId} in ${ledger.name}`);
      credit(marked.at(-1)!, -1);
    }
    if (ledger.topic !== TRANSACTIONS_TOPIC) return;
    const store = new TransactionStore();
    store.apply({ offset: BigInt(offset), key, value, timestamp: 0n, headers: [] });
    const [decided] = store.open().filter(({ state }) => isEnding(state));
    const outcome = decided?.state === 'PrepareCommit' ? 'commit' : 'abort';
    for (const partition of decided?.partitions ?? []) {
      credit(`${outcome} of producer ${decided?.producerId} in ${partitionFolderName(partition)}`, 1);
    }
  });

  // A decision and its markers can be replicated in one step, and the ledgers learn of them in any order.
  world.observers.add(() => {
    const early = marked.splice(0).find((name) => credits.get(name)! < 0);
    if (early && knowsEveryDecision(world)) {
      world.journal.fail(`The ${early} came before it was safely decided.`);
    }
  });
}

/** After a kill, a decision may have been safe without any high watermark showing it yet. */
function knowsEveryDecision({ cluster }: World) {
  const topic = cluster?.controller.image.topicNamed(TRANSACTIONS_TOPIC);
  return topic?.partitions.every(({ leader: id }, index) => {
    const node = cluster?.findNode(id);
    const leader = node?.state === 'up' && node.broker?.services.replicas.requireLeader(topic, index);
    return leader && leader.replica.highWatermark >= leader.epochStartOffset;
  });
}
