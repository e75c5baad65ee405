/** How far a group is behind, read from the leaders' logs. */
import type { Partition } from '../../controller/metadata-image.ts';
import { isControl } from '../../format/record-batch.ts';
import type { CommittedOffset } from '../../groups/offset-store.ts';
import { committedOffsets } from '../../groups/offsets.ts';
import type { GroupShard } from '../../groups/shard.ts';
import { batchesFrom, findRecordInBatch } from '../../log/lookup.ts';
import { orRefusal, Refusal } from '../../protocol/refusal.ts';
import type { Replica } from '../../replication/replica.ts';
import type { LiveCluster } from './live-cluster.ts';

/** Markers and emptied batches to step over before giving up on the next record. */
const MAX_SKIPPED_BATCHES = 1000;

export interface Extent {
  logStartOffset: bigint;
  highWatermark: bigint;
}

export interface NextRecord {
  offset: bigint;
  timestamp: bigint;
}

/** Finding one may decompress a batch, and the app asks four times a second. A new commit is a new key. */
const nextRecords = new WeakMap<CommittedOffset, NextRecord & { generation: number }>();

/** An offline partition's is the furthest that any replica was known to be. */
export function extentOf(cluster: LiveCluster, { topic, index, state }: Partition): Extent {
  let extent: Extent = { logStartOffset: 0n, highWatermark: 0n };
  for (const id of state.replicas.includes(state.leader) ? [state.leader] : state.replicas) {
    const figures = cluster.findNode(id)?.figures(topic.id, index);
    if (figures && figures.highWatermark >= extent.highWatermark) extent = figures;
  }
  return { logStartOffset: extent.logStartOffset, highWatermark: extent.highWatermark };
}

export function clampTo({ logStartOffset, highWatermark }: Extent, offset: bigint): bigint {
  return offset < logStartOffset ? logStartOffset : offset > highWatermark ? highWatermark : offset;
}

export function lagAt(extent: Extent, offset: bigint): bigint {
  return extent.highWatermark - clampTo(extent, offset);
}

export function totalLag(
  cluster: LiveCluster,
  shard: GroupShard,
  groupId: string,
  onlyTopic?: string,
): bigint {
  let total = 0n;
  for (const { topic: name, partition: index, offset } of committedOffsets(shard, groupId)) {
    const topic = name === (onlyTopic ?? name) ? cluster.controller.image.topicNamed(name) : undefined;
    const state = topic?.partitions[index];
    if (topic && state) total += lagAt(extentOf(cluster, { topic, index, state }), offset);
  }
  return total;
}

/** The first record that a consumer at this offset gets. Null if there is none, undefined if that is unknown. */
export function nextRecord(replica: Replica, committed: CommittedOffset): NextRecord | null | undefined {
  const { log, highWatermark } = replica;
  const known = nextRecords.get(committed);
  // Compaction, a truncation or another leader's log may have another record there.
  if (known?.generation === log.generation && known.offset >= log.logStartOffset) return known;
  const from = clampTo({ logStartOffset: log.logStartOffset, highWatermark }, committed.offset);
  const found = orRefusal(() => replica.useLog(() => findNextRecord(replica, from)));
  if (found instanceof Refusal) return undefined;
  if (found) nextRecords.set(committed, { ...found, generation: log.generation });
  return found;
}

function findNextRecord({ log, highWatermark }: Replica, from: bigint): NextRecord | null | undefined {
  if (from >= highWatermark) return null;
  let skipped = 0;
  for (const batch of batchesFrom(log.segments, from)) {
    if (batch.header.baseOffset >= highWatermark) break;
    const record = isControl(batch.header) ? null : findRecordInBatch(batch, from);
    if (record) return { offset: record.offset, timestamp: record.timestamp };
    if (++skipped > MAX_SKIPPED_BATCHES) return undefined;
  }
  return null;
}
