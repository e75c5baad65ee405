/**
 * Everything the window can ask, declared once. Main validates arguments with these schemas;
 * the renderer imports only the types.
 */
import { z } from 'zod';
import { MAX_CONFIG_FILE_BYTES, MAX_BROKERS, MAX_PARTITIONS, MAX_PATH_LENGTH } from '../limits.ts';
import { MAX_INT64 } from '../offsets.ts';
import { byteRange, call, count, int64, page, partition, rows, topic } from './call.ts';
import { CLEANUP_ACTIONS, type CleanupReport, type PartitionStrip } from './cleanup.ts';
import {
  type ClientSummary,
  type ClusterEvent,
  type ClusterOverview,
  type ClusterStatus,
  FAULTS,
  PARTITION_TROUBLES,
  type PartitionMove,
  type PartitionSummary,
} from './cluster.ts';
import type { ConfigEntry } from './configs.ts';
import { connectionCalls } from './connection-calls.ts';
import { copyCalls } from './copy-calls.ts';
import type {
  AbortedTransaction,
  BatchDetail,
  BatchPage,
  FileEntry,
  FileOutline,
  OffsetGap,
  OffsetIndexEntry,
  RecordDetail,
  ReplicaFiles,
  ShownBytes,
  TextLine,
  TimeIndexEntry,
} from './files.ts';
import type { GroupDetail, GroupList, GroupMember, GroupPartition, OffsetChange } from './groups.ts';
import type { CompareReport, HealthJob, RescueReport, VerifyReport } from './health.ts';
import { recordCalls } from './records/calls.ts';
import type { RefusedRequest } from './refusals.ts';
import type { SeekExplanation } from './seek.ts';
import { type AppSettings, THEMES } from './settings.ts';
import type { LoadReport, ResetReport, RestoreReport, SnapshotList, SnapshotSummary } from './snapshots.ts';
import type {
  FolderLocation,
  FolderOverview,
  KnownSources,
  SetAside,
  SourceId,
  StoredOffsets,
  StoredPartition,
} from './sources.ts';
import type { TransactionList } from './transactions.ts';

const broker = count;
/** In an opened path, `folder` names any listed folder instead, relative to that path. */
const replica = { ...partition, broker, folder: z.string().optional() };
/** `segment` is a base offset. */
const segment = { ...replica, segment: int64 };
const group = z.string();
/** Puts the most lag first. */
const byLag = z.boolean().optional();
/** The name of any file in the replica's folder. */
const file = z.string().max(1024);
const showSecrets = z.boolean().optional();
/** A run of batches: a `file`, or else a `segment`. */
const batches = { ...replica, segment: int64.optional(), file: file.optional() };
/** The batch, or the damaged stretch, that holds that byte. */
const batch = { ...batches, batchPosition: count, showSecrets };
const resource = z.strictObject({ type: z.enum(['topic', 'broker', 'group']), name: z.string() });
/** Without a `partition`, the whole topic. `rollFirst` lets compaction reach the active segment's records. */
const cleanup = {
  action: z.enum(CLEANUP_ACTIONS),
  topic,
  partition: count.optional(),
  rollFirst: z.boolean().optional(),
};

export const calls = {
  ...recordCalls,
  ...connectionCalls,
  ...copyCalls,

  'sources.list': call({}).returns<KnownSources>(),
  /** Lists the path afresh, remembers it, and returns its id. `~` stands for the home folder. */
  'sources.open': call({ path: z.string().max(MAX_PATH_LENGTH) }).returns<string>(),
  /** Closes it too. Its files are untouched. */
  'sources.forget': call({ id: z.string() }).returns<null>(),
  /** The calls that this source answers. It refuses every other. */
  'sources.capabilities': call({}).returns<string[]>(),

  'folder.overview': call({}).returns<FolderOverview>(),
  'folder.refresh': call({}).returns<null>(),
  /** In order of topic name and number, from names and sizes alone. */
  'folder.partitions': call({ topic: topic.optional(), ...page }).returns<StoredPartition[]>(),
  /** It reads the folder's files, so ask only for what is in view. */
  'folder.offsets': call({ folder: z.string() }).returns<StoredOffsets>(),
  /** The folder of the replica whose records are listed. */
  'folder.listedReplica': call(partition).returns<string | null>(),
  /** What cannot be read, then leftover folders and files. */
  'folder.setAside': call(page).returns<SetAside[]>(),
  'folder.locate': call({ folder: z.string() }).returns<FolderLocation>(),

  /** Starts loading a topic of the opened path into the local cluster, and returns the job's id. */
  'load.start': call({
    topic,
    partition: count.optional(),
    name: topic.optional(),
    groups: z.boolean().optional(),
    replace: z.boolean().optional(),
  }).returns<string>(),
  'load.job': call({ id: z.string() }).returns<HealthJob<LoadReport> | null>(),
  /** Too late once the files have been read, when the load finishes instead. */
  'load.cancel': call({ id: z.string() }).returns<null>(),

  /** These three start a job, and the three after `health.cancel` tell of the latest of each kind. */
  'health.verify': call({}).returns<null>(),
  'health.compare': call({ other: z.string().max(MAX_PATH_LENGTH).optional() }).returns<null>(),
  /** All of the opened path, or one `folder` in it. */
  'health.rescue': call({
    folder: z.string().max(MAX_PATH_LENGTH).optional(),
    out: z.string().max(MAX_PATH_LENGTH),
  }).returns<null>(),
  /** Resolves once the job has ended, and a rescue's unfinished files are gone. */
  'health.cancel': call({ task: z.enum(['verify', 'compare', 'rescue']) }).returns<null>(),
  'health.verification': call({}).returns<HealthJob<VerifyReport> | null>(),
  'health.comparison': call({}).returns<HealthJob<CompareReport> | null>(),
  'health.rescued': call({}).returns<HealthJob<RescueReport> | null>(),

  'cluster.status': call({}).returns<ClusterStatus>(),
  /** Tries again after a failure. A `port` that works is remembered for the next launch. */
  'cluster.start': call({ port: z.int().optional() }).returns<ClusterStatus>(),
  /** The bootstrap address of the other Cordwood that holds the data folder, if it answers. */
  'cluster.holder': call({}).returns<string | null>(),
  'cluster.overview': call({}).returns<ClusterOverview>(),
  /** Creates the sample topics, and names the record that is worth seeking first. */
  'cluster.addSampleData': call({}).returns<{ topic: string; partition: number; offset: bigint }>(),

  'settings.get': call({}).returns<AppSettings>(),
  /**
   * Restarts the cluster with these. If it cannot start, it goes back to the old ones and nothing is saved.
   * Without `brokers` or `brokerSettings`, the data folder keeps those that it has.
   */
  'settings.apply': call({
    dataFolder: z.string().max(MAX_PATH_LENGTH),
    port: z.int(),
    brokers: z.int().optional(),
    brokerSettings: z
      .string()
      .refine(
        (text) => new TextEncoder().encode(text).length < MAX_CONFIG_FILE_BYTES,
        'The settings are too long.',
      )
      .optional(),
    containers: z
      .strictObject({ host: z.string().optional(), port: z.int().optional(), bind: z.string().optional() })
      .optional(),
  }).returns<null>(),
  /** The text of a data folder's `server.properties`. */
  'settings.ofFolder': call({ dataFolder: z.string().max(MAX_PATH_LENGTH) }).returns<string>(),
  'settings.setTheme': call({ theme: z.enum(THEMES) }).returns<null>(),

  /** This and a restore restart every broker, and resolve once clients are served again. */
  'cluster.reset': call({ keepTopics: z.boolean() }).returns<ResetReport>(),
  /** Goes on without a folder that is missing. Does nothing unless one is. */
  /** `folder` is the trouble's, as the user was shown it. */
  'cluster.startAfresh': call({ folder: z.string() }).returns<null>(),
  'snapshots.list': call({}).returns<SnapshotList>(),
  'snapshots.save': call({ name: z.string(), replace: z.boolean() }).returns<SnapshotSummary>(),
  'snapshots.restore': call({ name: z.string() }).returns<RestoreReport>(),
  'snapshots.delete': call({ name: z.string() }).returns<null>(),

  /** Resolves once the fault has taken effect. */
  'brokers.fault': call({ broker, fault: z.enum(FAULTS) }).returns<null>(),
  /** 0 removes it. */
  'brokers.setLatency': call({ broker, latencyMs: z.int() }).returns<null>(),
  /** The new broker's id. It holds nothing until replicas are moved to it. */
  'brokers.add': call({}).returns<number>(),
  /** Refused while the broker holds a replica. */
  'brokers.remove': call({ broker }).returns<null>(),
  /** Oldest connection first. */
  'brokers.clients': call({ broker, ...page }).returns<ClientSummary[]>(),

  /** Newest first, since this launch; with `broker` or `group`, only those that concern it. */
  'events.list': call({ broker: broker.optional(), group: group.optional(), limit: rows }).returns<
    ClusterEvent[]
  >(),

  /** Newest first, since this launch or the last clearing. */
  'refusals.list': call({}).returns<RefusedRequest[]>(),
  'refusals.clear': call({}).returns<null>(),

  'topics.create': call({
    name: topic,
    partitions: z.int(),
    replicationFactor: z.int().optional(),
    configs: z.record(z.string(), z.string()),
  }).returns<null>(),
  /** `partitions` is the new total. */
  'topics.addPartitions': call({ topic, partitions: z.int() }).returns<null>(),
  'topics.delete': call({ topic }).returns<null>(),

  'configs.describe': call({ resource }).returns<ConfigEntry[]>(),
  /** Null removes the resource's own value, so that it inherits one again. */
  'configs.set': call({ resource, name: z.string(), value: z.string().nullable() }).returns<null>(),

  /** A page of partitions in order of topic name and number: all, one topic's, or those on one broker. */
  'partitions.list': call({
    topic: topic.optional(),
    broker: broker.optional(),
    only: z.enum(PARTITION_TROUBLES).optional(),
    ...page,
  }).returns<PartitionSummary[]>(),
  /** Gives each partition back to its preferred leader where that one is in sync; returns how many. */
  'partitions.electPreferred': call({}).returns<number>(),
  /** Gives an offline partition to the live replica with the best log. What that one lacks is lost. */
  'partitions.forceElection': call(partition).returns<null>(),
  /**
   * Previews the moves that would put every replica at broker (i + j) mod n or, with `without`, that
   * would empty that broker. Where no other broker is free to take a replica, `to` is shorter than `from`.
   */
  'partitions.planMoves': call({ without: broker.optional() }).returns<PartitionMove[]>(),
  /** Starts moving each partition to `to`, or none if one is refused. Null cancels a move under way. */
  'partitions.move': call({
    moves: z
      .array(z.strictObject({ ...partition, to: z.array(broker).max(MAX_BROKERS).nullable() }))
      .max(MAX_PARTITIONS),
  }).returns<null>(),

  /** The leader's log, or that `broker`'s. Not found while no such replica is up. */
  'partitions.strip': call({ ...partition, broker: broker.optional() }).returns<PartitionStrip>(),
  /** What `cleanup.run` would do now. Both are refused where the topic's `cleanup.policy` rules the action out. */
  'cleanup.preview': call(cleanup).returns<CleanupReport>(),
  /** Acts on every replica that is up, and resolves when they are done. */
  'cleanup.run': call(cleanup).returns<CleanupReport>(),

  /** With `topic`, only the groups that read it; with `search`, those whose id contains it, in any case. */
  'groups.list': call({
    group: group.optional(),
    topic: topic.optional(),
    search: z.string().optional(),
    byLag,
    ...page,
  }).returns<GroupList>(),
  'groups.describe': call({ group }).returns<GroupDetail>(),
  'groups.members': call({ group, ...page }).returns<GroupMember[]>(),
  /** In order of group, topic and partition: one group's, or every group's place in a topic or partition. */
  'groups.partitions': call({
    group: group.optional(),
    topic: topic.optional(),
    partition: count.optional(),
    byLag,
    ...page,
  }).returns<GroupPartition[]>(),
  /**
   * Previews a reset of one partition, of one topic, or of all that the group has committed.
   * It works for an active group too.
   */
  'groups.planReset': call({
    group,
    topic: topic.optional(),
    partition: count.optional(),
    target: z.discriminatedUnion('to', [
      z.strictObject({ to: z.enum(['start', 'end']) }),
      z.strictObject({ to: z.literal('time'), timestamp: int64 }),
      z.strictObject({ to: z.literal('offset'), offset: int64 }),
      z.strictObject({ to: z.literal('shift'), by: z.bigint().min(-MAX_INT64).max(MAX_INT64) }),
    ]),
  }).returns<OffsetChange[]>(),
  /** Commits what a preview showed. This and the next are refused while the group has members. */
  'groups.setOffsets': call({
    group,
    offsets: z.array(z.strictObject({ ...partition, offset: int64 })).max(MAX_PARTITIONS),
  }).returns<null>(),
  'groups.delete': call({ group }).returns<null>(),
  /** Refused while a member subscribes to the topic. */
  'groups.deleteOffsets': call({ group, topic }).returns<null>(),

  /** Those that are open. */
  'transactions.list': call(page).returns<TransactionList>(),
  /** Ends it and fences its producer. Refused once it has begun to commit. */
  'transactions.abort': call({ producerId: int64, hanging: z.boolean().optional() }).returns<null>(),

  'files.list': call(replica).returns<ReplicaFiles>(),
  /** The batch or damage that holds byte `position` (past the end: the last one), and its neighbours. */
  'files.batches': call({ ...batches, position: count, before: rows, after: rows }).returns<BatchPage>(),
  'files.batch': call(batch).returns<BatchDetail>(),
  'files.records': call({ ...batch, ...page }).returns<RecordDetail[]>(),
  /** The index of the record that holds a byte, counted as `RecordDetail` counts; null when none does. */
  'files.recordAtByte': call({ ...batch, byte: count }).returns<number | null>(),
  'files.offsetIndex': call({ ...segment, ...page }).returns<OffsetIndexEntry[]>(),
  'files.timeIndex': call({ ...segment, ...page }).returns<TimeIndexEntry[]>(),
  'files.transactionIndex': call({ ...segment, ...page }).returns<AbortedTransaction[]>(),
  /** Of an index, a producer snapshot or a text file. */
  'files.outline': call({ ...replica, file, byte: count.optional() }).returns<FileOutline>(),
  'files.entries': call({ ...replica, file, ...page }).returns<FileEntry[]>(),
  'files.lines': call({ ...replica, file, ...page }).returns<TextLine[]>(),
  'files.gaps': call(replica).returns<OffsetGap[]>(),
  /** Bytes of any file in the replica's folder, by its name; fewer than asked at the file's end. */
  'files.bytes': call({ ...replica, file, ...byteRange, showSecrets }).returns<ShownBytes>(),
  'files.decompressedBytes': call({ ...batch, ...byteRange }).returns<ShownBytes>(),
  'files.seek': call({
    ...replica,
    target: z.discriminatedUnion('by', [
      z.strictObject({ by: z.literal('offset'), offset: int64 }),
      z.strictObject({ by: z.literal('time'), timestamp: int64 }),
    ]),
  }).returns<SeekExplanation>(),
};

export type CallName = keyof typeof calls;
export type Arguments<Name extends CallName> = z.infer<(typeof calls)[Name]['schema']>;
export type Result<Name extends CallName> = Exclude<(typeof calls)[Name]['result'], undefined>;

export type Api = { [Name in CallName]: (input: Arguments<Name>) => Promise<Result<Name>> };
export type CallsOf<Prefix extends string> = Extract<CallName, `${Prefix}.${string}`>;
/** The handlers of a table of calls. */
export type ApiOf<Table> = Pick<Api, Extract<keyof Table, CallName>>;
/** A call without a handler fails to compile. */
export type LocalApi = Omit<
  Api,
  CallsOf<'sources' | 'connections' | 'copies' | 'folder' | 'health' | 'load'> | keyof typeof recordCalls
>;
/** What main offers: each call, about a source. */
export type SourceApi = {
  [Name in CallName]: (input: Arguments<Name>, source?: SourceId) => Promise<Result<Name>>;
};

/**
 * What has changed since the last notice: the cluster's status, its topics and placement, or only
 * figures and files (records, sizes, connections, traffic). Each implies the ones after it.
 */
export type Change = 'status' | 'metadata' | 'data';

/** What the window offers. Notices are coalesced, to at most four a second. */
export interface Notices {
  changed: (change: Change, source: SourceId) => void;
}
