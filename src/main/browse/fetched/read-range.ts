/** Either end of a range, from a log that can only be read forward. */
import { highest, lowest } from '../../../shared/offsets.ts';
import { isWrapper } from '../../inspect/tolerant-scanner.ts';
import { type Chunk, isAdmitted, type ReadRange } from '../source.ts';
import { StoredBatch } from '../stored-batch.ts';
import type { JudgedBatch } from './outcomes.ts';
import type { RemoteLog, Stretch } from './remote-log.ts';

/** How much further back each look goes, for as long as it finds nothing. */
const GAP_GROWTH = 16n;

/** What earlier reads have shown of a partition. Compaction makes it far less than a byte. */
export interface Density {
  bytesPerOffset: number;
}

export async function readNewer(log: RemoteLog, range: ReadRange): Promise<Chunk> {
  const { partition, from, maxBytes, isolation, isOptional } = range;
  const stretch = await log.stretchAt({ partition, offset: from, maxBytes, isOptional }, isolation);
  return toChunk({ ...range, until: lowest(range.until, stretch.until) }, [stretch]);
}

/**
 * Guesses the offset from which `maxBytes` lead up to the range's end. A guess that is too early shows how large
 * the records are. One that finds nothing is in a gap, whose start is then found by galloping and bisecting.
 */
export async function readOlder(log: RemoteLog, range: ReadRange, density: Density): Promise<Chunk> {
  const { partition, maxBytes, isolation, isOptional } = range;
  const wantedOffsets = (): bigint => BigInt(Math.ceil(maxBytes / density.bytesPerOffset));
  /** Stretches that adjoin, from `from` up to `low`. */
  let held = { from: range.from, stretches: [] as Stretch[] };
  let low = range.from;
  /** Nothing lies from here to the range's end. */
  let high = range.until;
  let span = wantedOffsets();
  while (low < high) {
    const offset = highest(low, high - span);
    // Twice the room, so that a fair guess reaches the end at once.
    const stretch = await log.stretchAt({ partition, offset, maxBytes: 2 * maxBytes, isOptional }, isolation);
    const found = within(stretch, high);
    if (stretch.until >= high && found.length === 0 && stretch.notes.length === 0 && offset > low) {
      if (offset <= stretch.logStartOffset) return toChunk(range, []);
      high = offset;
      span = held.stretches.length > 0 ? (high - low + 1n) / 2n : span * GAP_GROWTH;
      continue;
    }
    if (offset > low) held = { from: offset, stretches: [] };
    held.stretches.push(stretch);
    low = stretch.until;
    const [first, last] = [found[0], found.at(-1)];
    if (!first || !last) continue;
    const offsets = last.header.lastOffset + 1n - lowest(offset, first.header.baseOffset);
    density.bytesPerOffset = Math.max(
      sizeOf(found) / Number(offsets),
      density.bytesPerOffset / Number(GAP_GROWTH),
    );
    const isInGap = high < range.until;
    span = isInGap ? highest(wantedOffsets(), (high - low) / 2n) : wantedOffsets();
    if (low < high && held.stretches.length > 2) held = { from: offset, stretches: [stretch] };
  }
  return toChunk({ ...range, from: startOf(held, range) }, held.stretches);
}

/** A first batch that starts before the guess is taken whole, or the next read would fetch it again. */
function startOf(
  { from, stretches: [first] }: { from: bigint; stretches: Stretch[] },
  range: ReadRange,
): bigint {
  const start = lowest(from, first?.batches[0]?.header.baseOffset ?? from);
  // What has been deleted since the range was chosen counts as read.
  return first && start <= first.logStartOffset ? range.from : highest(start, range.from);
}

function toChunk({ topic, partition, from, until, isolation }: ReadRange, stretches: Stretch[]): Chunk {
  const bounds = { topic, partition, from: highest(from, stretches[0]?.logStartOffset ?? from), until };
  const found = stretches.flatMap((stretch) => within(stretch, until));
  const batches = found
    .filter(({ outcome }) => isAdmitted(outcome, isolation))
    .map((batch) => new StoredBatch(batch, batch.outcome, null, bounds));
  return { from, until, batches, sizeBytes: sizeOf(found), notes: stretches.flatMap(({ notes }) => notes) };
}

function within({ batches }: Stretch, until: bigint): JudgedBatch[] {
  const past = batches.findIndex(({ header }) => header.lastOffset + 1n >= until);
  const header = batches[past]?.header;
  if (!header) return batches;
  // An old wrapper's header has only its last offset.
  return batches.slice(0, header.baseOffset < until || isWrapper(header) ? past + 1 : past);
}

function sizeOf(batches: readonly JudgedBatch[]): number {
  return batches.reduce((sum, { bytes }) => sum + bytes.length, 0);
}
