/** Learns from the target's log how far a partition has come. The journal only says where to look. */
import { CordwoodError } from '../../../shared/errors.ts';
import { highest } from '../../../shared/offsets.ts';
import { type BatchHeader, SEQUENCE_RANGE } from '../../format/record-batch.ts';
import { Setback } from '../patience.ts';
import type { PartitionExtent } from '../source.ts';
import type { CopyContext } from './end.ts';
import type { Journal, PartitionEntry, TopicEntry } from './journal.ts';
import { chunksOf, inGroups, wantedIn } from './reading.ts';

export interface Place {
  journal: Journal;
  topic: TopicEntry;
  entry: PartitionEntry;
}

/** Acts on partitions as the target has them now. */
export async function inTarget<Result>(
  { to }: CopyContext,
  topic: TopicEntry,
  entries: readonly PartitionEntry[],
  action: (entry: PartitionEntry, extent: PartitionExtent) => Promise<Result>,
): Promise<Result[]> {
  const extents = entries.length > 0 ? await to.records.extents(topic.target) : [];
  const byPartition = new Map(extents.map((extent) => [extent.partition, extent]));
  return inGroups(entries, async (entry) => {
    const extent = byPartition.get(entry.partition);
    if (extent?.note === null) return action(entry, extent);
    throw new Setback(extent?.note ?? `${topic.target}-${entry.partition} is offline.`);
  });
}

/** Afterwards `pending` holds at most the one batch that may still be on its way. */
export async function reconcile(context: CopyContext, place: Place, extent: PartitionExtent): Promise<void> {
  const { entry } = place;
  const landed = await countLanded(context, place, extent);
  if (landed < entry.copied) return relocate(context, place, landed);

  // A batch that was sent again after compaction thinned it may have landed in either form, so counts can differ.
  const pending = [...entry.pending];
  let { next, copied: reached } = entry;
  for (let batch; reached < landed && (batch = pending.shift());) {
    reached += batch.records;
    next = batch.until;
  }
  if (reached < landed) return relocate(context, place, landed);
  Object.assign(entry, { next, copied: landed, pending: pending.slice(0, 1) });
}

/** The headers of the copy's own batches in the target, from an offset on. */
export async function* ownBatches(
  context: CopyContext,
  { journal, topic, entry }: Place,
  extent: PartitionExtent,
  from: bigint,
): AsyncGenerator<BatchHeader> {
  const span = {
    topic: topic.target,
    partition: entry.partition,
    from: highest(from, extent.logStartOffset),
    until: extent.logEndOffset,
    // Somebody else's open transaction must not hide them.
    isolation: 'everything',
  } as const;
  for await (const { batches } of chunksOf(context.to.records, span, context.signal)) {
    for (const { header } of batches) {
      if (header.producerId !== journal.producerId) continue;
      if (header.lastOffset >= extent.highWatermark) {
        throw new Setback(
          `The replicas of ${topic.target}-${entry.partition} have yet to take the last batch.`,
        );
      }
      yield header;
    }
  }
}

/** By the sequence number of its last batch, which holds whatever has been deleted before that one. */
async function countLanded(context: CopyContext, place: Place, extent: PartitionExtent): Promise<number> {
  const { topic, entry } = place;
  async function countFrom(offset: bigint): Promise<number | null> {
    let last: BatchHeader | undefined;
    for await (const header of ownBatches(context, place, extent, offset)) last = header;
    if (!last) return null;
    const ahead = (last.baseSequence + last.lastOffsetDelta + 1 - entry.copied) % SEQUENCE_RANGE;
    return entry.copied + Number(BigInt.asIntN(31, BigInt(ahead)));
  }

  // The last acknowledged record lies here, or later if others have written too.
  const earliest = entry.targetStart + BigInt(Math.max(0, entry.copied - 1));
  const landed = await countFrom(earliest);
  if (landed !== null || entry.copied === 0) return landed ?? 0;
  const mayBeCleanedUp =
    earliest < extent.logEndOffset &&
    (earliest < extent.logStartOffset || (await context.to.control.describeTarget(topic.target)).isCompacted);
  return mayBeCleanedUp ? entry.copied : ((await countFrom(entry.targetStart)) ?? 0);
}

/**
 * For a target that has lost acknowledged records, as after an unclean election or a restore, or that is ahead of
 * an old journal. Its count gives the source offset only while the source still has every planned record.
 */
async function relocate(context: CopyContext, place: Place, landed: number): Promise<void> {
  const { journal, topic, entry } = place;
  const span = { topic: topic.source, partition: entry.partition, from: entry.from, until: entry.until };
  let next = entry.from;
  let seen = 0;
  for await (const { batches } of landed > 0 ? chunksOf(context.from.records, span, context.signal) : []) {
    for (const batch of batches) {
      for (const { offset } of wantedIn(batch, journal, span)) if (++seen === landed) next = offset + 1n;
    }
  }
  if (landed > 0 && (seen !== entry.planned || landed > seen)) throw lostTrack(place, landed);
  Object.assign(entry, { next, copied: landed, pending: [] });
}

function lostTrack({ topic, entry }: Place, landed: number): CordwoodError {
  return new CordwoodError(
    'refused',
    `${topic.target}-${entry.partition} has had ${landed} of this copy's records where ${entry.copied} were noted, ` +
      'and the source has changed too, so there is no telling which are missing. Discard the copy, and start a new one.',
  );
}
