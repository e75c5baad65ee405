/** A dead broker's groups and transactions, replayed from the internal topics of an opened path. */
import type { Arguments, Result } from '../../../shared/api/calls.ts';
import type { GroupSummary } from '../../../shared/api/groups.ts';
import { CordwoodError } from '../../../shared/errors.ts';
import { compareText } from '../../../shared/text.ts';
import { OFFSETS_TOPIC, TRANSACTIONS_TOPIC } from '../../../shared/topic-name.ts';
import type { ReplayedState } from '../../coordinator/state-log.ts';
import type { TopicPartition } from '../../format/partition-folder-name.ts';
import { once } from '../../system/once.ts';
import { type Transaction, TransactionStore } from '../../transactions/transaction-store.ts';
import type { Found, FoundLogDirectory } from './discover.ts';
import { describeOpen, describePlace, lagOf, placesOf } from './groups/places.ts';
import { replay } from './groups/replay.ts';
import { brokerIdOf, FolderReplicas } from './groups/replicas.ts';
import { AnyVersionGroupStore, type StoredGroup, storedGroups } from './groups/stored-groups.ts';

type CallName =
  'groups.list' | 'groups.describe' | 'groups.members' | 'groups.partitions' | 'transactions.list';

export type FolderGroups = { [Name in CallName]: (input: Arguments<Name>) => Result<Name> } & {
  /** In order of topic and partition. Lag is in offsets. */
  committedOffsets(group: string): OffsetAndLag[];
  /** Every id's latest transaction, open or not, sorted by id. */
  transactionalIds(): Transaction[];
  /** The internal partitions that could not be read whole, so that what they say may be out of date. */
  losses(): { topic: string; partition: number; path: string; offset: bigint }[];
};

interface OffsetAndLag extends TopicPartition {
  offset: bigint;
  commitTimestamp: bigint;
  logEndOffset: bigint | null;
  lag: bigint | null;
}

interface Shard<State> {
  state: State;
  topic: string;
  partition: number;
  path: string;
  coordinator: number;
  lostOffset: bigint | null;
}

type HeldGroup = StoredGroup & { shard: Shard<unknown> };

/**
 * Each internal topic is replayed when it is first asked about. Lag is in offsets, to the log's end. It is null, with
 * an end of -1, for a partition that is not among the files. `brokerOf` numbers the coordinators.
 */
export function readFolderGroups(
  found: Found,
  brokerOf: (directory: FoundLogDirectory) => number = brokerIdOf,
): FolderGroups {
  const replicas = new FolderReplicas(found);
  const load = <State extends ReplayedState>(topic: string, create: () => State): Shard<State>[] =>
    replicas.partitionsOf(topic).flatMap((partition) => {
      const ranked = replicas.of({ topic, partition });
      const state = create();
      const lostOffset = replay(ranked, state);
      const [best] = ranked;
      if (!best) return [];
      return {
        state,
        topic,
        partition,
        path: best.folder.path,
        coordinator: brokerOf(best.directory),
        lostOffset,
      };
    });
  const groupShards = once(() => load(OFFSETS_TOPIC, () => new AnyVersionGroupStore()));
  const transactionShards = once(() => load(TRANSACTIONS_TOPIC, () => new TransactionStore()));
  const topicNames = once(() => replicas.topicNamesById());
  const groups = once(() => {
    const held = groupShards().flatMap((shard) =>
      storedGroups(shard.state, (id) => topicNames().get(id)).map((group) => ({ ...group, shard })),
    );
    return new Map(held.sort((a, b) => compareText(a.id, b.id)).map((group) => [group.id, group]));
  });
  const openTransactions = once(() => describeOpen(replicas, transactionShards()));

  const require = (id: string): HeldGroup => {
    const group = groups().get(id);
    if (!group) throw new CordwoodError('not-found', `These files hold no group named "${id}".`);
    return group;
  };
  const summarize = (group: HeldGroup, onlyTopic?: string): GroupSummary => {
    const { id, protocol, protocolType, state, assignor, generation, members, shard } = group;
    const places = placesOf(group);
    const asked = places.filter(({ topic }) => topic === (onlyTopic ?? topic));
    return {
      id,
      protocol,
      protocolType,
      state,
      assignor,
      generation,
      coordinator: shard.coordinator,
      memberCount: members.length,
      topics: [...new Set(places.map(({ topic }) => topic))],
      partitionCount: asked.length,
      committedCount: asked.filter(({ committed }) => committed).length,
      lag: null,
      offsetLag: asked.reduce((total, place) => total + (lagOf(replicas, place) ?? 0n), 0n),
    };
  };

  return {
    'groups.list'({ group: only, topic, search = '', start, limit }) {
      const listed = [...groups().values()]
        .filter(({ id }) => id === (only ?? id) && id.toLowerCase().includes(search.toLowerCase()))
        .filter((group) => topic === undefined || placesOf(group).some((place) => place.topic === topic));
      return {
        groups: listed.slice(start, start + limit).map((group) => summarize(group, topic)),
        total: listed.length,
        unavailablePartitions: damagedAmong(groupShards()),
      };
    },
    'groups.describe'({ group: id }) {
      const group = require(id);
      const awaited = { count: 0, members: [] };
      return { ...summarize(group), offsetsPartition: group.shard.partition, awaited, lagHistory: [] };
    },
    'groups.members': ({ group, start, limit }) => require(group).members.slice(start, start + limit),
    'groups.partitions'({ group, topic, partition, start, limit }) {
      let places = (group === undefined ? [...groups().values()] : [require(group)]).flatMap(placesOf);
      if (topic !== undefined) places = places.filter((place) => place.topic === topic);
      if (partition !== undefined) places = places.filter((place) => place.partition === partition);
      return places.slice(start, start + limit).map((place) => describePlace(replicas, place));
    },
    'transactions.list': ({ start, limit }) => ({
      transactions: openTransactions().slice(start, start + limit),
      total: openTransactions().length,
      unavailablePartitions: damagedAmong(transactionShards()),
    }),
    committedOffsets: (group) =>
      placesOf(require(group)).flatMap((place) => {
        if (!place.committed) return [];
        const { topic, partition, offset, commitTimestamp } = place.committed;
        const logEndOffset = replicas.of(place)[0]?.logEndOffset ?? null;
        return { topic, partition, offset, commitTimestamp, logEndOffset, lag: lagOf(replicas, place) };
      }),
    transactionalIds: () =>
      transactionShards()
        .flatMap(({ state }) => [...state.transactions.values()])
        .sort((a, b) => compareText(a.id, b.id)),
    losses: () =>
      [...groupShards(), ...transactionShards()].flatMap(({ topic, partition, path, lostOffset }) =>
        lostOffset === null ? [] : { topic, partition, path, offset: lostOffset },
      ),
  };
}

function damagedAmong(shards: Shard<unknown>[]): number[] {
  return shards.filter(({ lostOffset }) => lostOffset !== null).map(({ partition }) => partition);
}
