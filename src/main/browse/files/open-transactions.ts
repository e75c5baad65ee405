/** The transactions that a killed broker left open: its last producer snapshot, and the batches since. */
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { keepRecent } from '../../../shared/keep-recent.ts';
import { segmentFileName } from '../../../shared/segment-file-name.ts';
import { openTransactionsOf, parseProducerSnapshot } from '../../format/producer-snapshot.ts';
import { isControl } from '../../format/record-batch.ts';
import type { InspectedSegment } from '../../inspect/inspected-segment.ts';
import type { PartitionReader } from '../../inspect/partition-reader.ts';
import { MAX_DUMPED_BYTES, parseIfSound } from '../../inspect/whole-file.ts';
import { findBatch } from '../../log/lookup.ts';
import { listOffsets } from '../../log/segment-reader.ts';
import { Bookmark } from './bookmark.ts';
import { transactionalBatches } from './markers.ts';

const REMEMBERED_LOGS = 4096;

/** Each one's first offset by its producer. */
type Open = Map<bigint, bigint>;

/** Where a replay begins or goes on. */
interface Replay {
  open: Open;
  /** A base offset. */
  segment: bigint;
  position: number;
}

/** Least recently asked first. */
const replays = new Map<string, Replay & { bookmark: Bookmark }>();

export function findOpenTransactions(reader: PartitionReader): Open {
  const { segments, view } = reader;
  const key = join(view.directory, view.only ?? '');
  const start = resumed(segments, key) ?? fromSnapshot(reader);
  const open = new Map(start.open);
  for (const segment of segments.filter(({ baseOffset }) => baseOffset >= start.segment)) {
    const from = segment.baseOffset === start.segment ? start.position : 0;
    if (from >= segment.sizeBytes) continue;
    const bookmark = new Bookmark(segment);
    const position = replay(segment, from, open);
    const header = segment.soundAt(position);
    if (!header) continue;
    bookmark.last = { position, header };
    const reached = {
      open: new Map(open),
      segment: segment.baseOffset,
      position: position + header.sizeBytes,
    };
    keepRecent(replays, key, { ...reached, bookmark }, REMEMBERED_LOGS);
  }
  return open;
}

function resumed(segments: readonly InspectedSegment[], key: string): Replay | null {
  const known = replays.get(key);
  const segment = segments.find(({ baseOffset }) => baseOffset === known?.segment);
  if (known && segment && known.position <= segment.sizeBytes && known.bookmark.holdsIn(segment)) {
    return known;
  }
  replays.delete(key);
  return null;
}

/** A broker takes one at each roll, so this usually leaves only the last segment to read. */
function fromSnapshot({ view, segments }: PartitionReader): Replay {
  const { directory, only, logEndOffset } = view;
  const offsets = only === undefined ? listOffsets(readdirSync(directory), 'snapshot') : [];
  for (const offset of offsets.filter((taken) => taken <= logEndOffset).reverse()) {
    const path = join(directory, segmentFileName(offset, 'snapshot'));
    const entries = parseIfSound({ path }, parseProducerSnapshot, MAX_DUMPED_BYTES);
    if (!entries) continue;
    const next = findBatch(segments, offset);
    const segment = next?.segment.baseOffset ?? logEndOffset;
    return { open: openTransactionsOf(entries), segment, position: next?.position ?? 0 };
  }
  return { open: new Map(), segment: 0n, position: 0 };
}

/** Returns where the segment's last batch starts. */
function replay(segment: InspectedSegment, from: number, open: Open): number {
  const batches = transactionalBatches(segment, from);
  for (let step = batches.next(); ; step = batches.next()) {
    if (step.done) return step.value;
    const { position, header } = step.value;
    if (isControl(header)) open.delete(header.producerId);
    // Neither a damaged header nor a batch that compaction has emptied may hide all that follows it.
    else if (!open.has(header.producerId) && header.recordCount > 0 && segment.soundAt(position)) {
      open.set(header.producerId, header.baseOffset);
    }
  }
}
