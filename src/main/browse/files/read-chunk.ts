import { basename } from 'node:path';
import { highest, lowest } from '../../../shared/offsets.ts';
import type { TopicReplica } from '../../cluster/replica-views.ts';
import type { InspectedSegment } from '../../inspect/inspected-segment.ts';
import type { PartitionReader } from '../../inspect/partition-reader.ts';
import { isWrapper, WrapperBudget } from '../../inspect/tolerant-scanner.ts';
import { batchesFrom, findBatch } from '../../log/lookup.ts';
import { type Chunk, isAdmitted, type ReadRange, type SourceBatch } from '../source.ts';
import { StoredBatch } from '../stored-batch.ts';
import { outcomesIn } from './outcomes.ts';
import type { Reading } from './replica-files.ts';

export function readChunk(
  reader: PartitionReader,
  { broker, folder }: TopicReplica,
  range: ReadRange,
): Reading<Chunk> {
  const { topic, partition, direction, isolation, maxBytes } = range;
  const { logStartOffset } = reader.view;
  const start = direction === 'older' ? startBefore(reader, range.until, maxBytes) : range.from;
  // What has been deleted since the range was chosen counts as read.
  const from = start <= logStartOffset ? range.from : highest(start, range.from);
  const bounds = { topic, partition, from: highest(from, logStartOffset), until: range.until };
  const outcomes = outcomesIn(reader);
  const batches: SourceBatch[] = [];
  const touched = new Set<bigint>();
  let { until } = range;
  let sizeBytes = 0;

  for (const located of bounds.from < until ? batchesFrom(reader.segments, bounds.from, maxBytes) : []) {
    const { header, position, segment, scanner } = located;
    touched.add(segment.baseOffset);
    // An old wrapper's header has only its last offset.
    if (header.baseOffset >= until && !isWrapper(header)) break;
    const outcome = outcomes.of(header);
    if (isAdmitted(outcome, isolation)) {
      const place = { broker, folder, segment: segment.baseOffset, position };
      batches.push(new StoredBatch(scanner.read(located), outcome, place, bounds));
    }
    sizeBytes += header.sizeBytes;
    const end = header.lastOffset + 1n;
    if (direction === 'newer' && sizeBytes >= maxBytes && end > from) until = lowest(until, end);
    if (end >= until) break;
  }

  const notes = reader.segments.flatMap(({ log, passedDamage }) =>
    [...passedDamage].map(
      (position) => `${topic}-${partition} is damaged in ${basename(log.path)} at byte ${position}.`,
    ),
  );
  // A chunk that found nothing rests on every segment: any may have been swapped for one with records.
  const restsOn = touched.size > 0 ? [...touched] : reader.segments.map(({ baseOffset }) => baseOffset);
  return { answer: { from, until, batches, sizeBytes, notes }, restsOn };
}

/** An offset below `until`, from which about that many bytes lead up to it. Batches link only forwards. */
function startBefore({ segments, view }: PartitionReader, until: bigint, wantedBytes: number): bigint {
  const last = findBatch(segments, until - 1n);
  let bytesLeft = wantedBytes;
  const lastPlace = last ? segments.findIndex((segment) => segment === last.segment) : segments.length - 1;
  for (let place = lastPlace, segment = segments[place]; segment; segment = segments[--place]) {
    const end = segment === last?.segment ? last.position : segment.sizeBytes;
    if (end < bytesLeft) {
      bytesLeft -= end;
      continue;
    }
    const offset = offsetNear(segment, end - bytesLeft);
    if (offset < until) return offset;
    if (segment.baseOffset < until) return segment.baseOffset;
  }
  return lowest(view.logStartOffset, until - 1n);
}

/** The first offset of the last sound batch that starts at or before a byte. */
function offsetNear(segment: InspectedSegment, byte: number): bigint {
  let nearest;
  for (const stretch of segment.walk(segment.startNear(byte))) {
    if (stretch.position > byte) break;
    if (!stretch.flaw) nearest = stretch;
  }
  return (nearest && new WrapperBudget().complete(segment.log, nearest))?.baseOffset ?? segment.baseOffset;
}
