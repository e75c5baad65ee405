import type { BatchPage, BatchRow, DamagedStretch } from '../../shared/api/files.ts';
import { type BatchHeader, compressionOf } from '../format/record-batch.ts';
import type { InspectedSegment } from './inspected-segment.ts';
import type { FlawedStretch, Stretch } from './stretches.ts';
import type { PartitionReader } from './partition-reader.ts';
import { WrapperBudget } from './tolerant-scanner.ts';
import { findTransactions } from './transactions.ts';

interface Surroundings {
  position: number;
  before: number;
  after: number;
}

/** Stretches in file order. Those outside `[first, end)` only tell which offsets a damaged one costs. */
interface Neighbours {
  stretches: Stretch[];
  first: number;
  /** The one that holds the byte. */
  middle: number;
  end: number;
}

const FIRST_REACH_BYTES = 4096;

/** The batch or damage that holds a byte (past the end: the last), and its neighbours. */
export function readBatchPage(
  reader: PartitionReader,
  segment: InspectedSegment,
  query: Surroundings,
): BatchPage {
  return {
    batches: toRows(reader, segment, findNeighbours(segment, query)),
    segmentBytes: segment.sizeBytes,
  };
}

/** As a page of one. Null for an empty file. */
export function readRow(
  reader: PartitionReader,
  segment: InspectedSegment,
  position: number,
): BatchRow | null {
  return readBatchPage(reader, segment, { position, before: 0, after: 0 }).batches[0] ?? null;
}

export function findStretch(segment: InspectedSegment, position: number): Stretch | undefined {
  const { stretches, middle } = findNeighbours(segment, { position, before: 0, after: 0 });
  return stretches[middle];
}

/** A file can only be read forwards from the start of a batch, so this starts ever further back until it has enough. */
function findNeighbours(segment: InspectedSegment, { position, before, after }: Surroundings): Neighbours {
  const wanted = before + 2;
  for (let from = Math.min(position, segment.sizeBytes); ;) {
    const start = segment.startNear(from);
    const upTo: Stretch[] = [];
    const beyond: Stretch[] = [];
    for (const stretch of segment.walk(start)) {
      if (stretch.position <= position) upTo.push(stretch);
      else if (beyond.push(stretch) > after) break;
      // The scan may be long, and must not keep all that it passes.
      if (upTo.length > 2 * wanted) upTo.splice(0, wanted);
    }
    if (upTo.length >= wanted || start === 0) {
      const middle = upTo.length - 1;
      const end = upTo.length + Math.min(after, beyond.length);
      return { stretches: [...upTo, ...beyond], first: Math.max(0, middle - before), middle, end };
    }
    const typicalBytes = upTo.find(({ flaw }) => !flaw)?.header?.sizeBytes ?? 0;
    const spanBytes = Math.min((upTo.at(-1)?.position ?? start) - start, start);
    from = Math.max(0, start - Math.max(FIRST_REACH_BYTES, spanBytes, typicalBytes * (wanted - upTo.length)));
  }
}

function toRows(reader: PartitionReader, segment: InspectedSegment, neighbours: Neighbours): BatchRow[] {
  const { stretches, first, middle, end } = neighbours;
  const shown = stretches.slice(first, end);
  const start = shown[0]?.position ?? 0;
  const firstSlot = (segment.offsetIndex.search((entry) => entry.position < start).found?.slot ?? -1) + 1;
  const indexed = new Set(
    segment.offsetIndex.entries(firstSlot, shown.length).map((entry) => entry.position),
  );
  const sound = shown.filter((stretch) => stretch.flaw === null);
  // A file that is not part of the log has no say in its transactions.
  const outcomes = reader.segments.includes(segment)
    ? findTransactions(
        reader,
        sound.map(({ header }) => header),
      )
    : [];
  const transactions = new Map(sound.map((stretch, place) => [stretch.position, outcomes[place]]));

  const budget = new WrapperBudget();
  const completed = new Map<number, BatchHeader | null>();
  const nearestFirst = [...stretches.entries()].toSorted(
    ([a], [b]) => Math.abs(a - middle) - Math.abs(b - middle),
  );
  for (const [place, stretch] of nearestFirst) {
    const isNeeded = (place >= first && place < end) || stretches[place - 1]?.flaw;
    if (isNeeded && !stretch.flaw) completed.set(place, budget.complete(segment.log, stretch));
  }

  return shown.map((stretch, index): BatchRow => {
    const { position, header } = stretch;
    const place = first + index;
    const row = {
      position,
      sizeBytes: stretch.end - position,
      compression: (header && compressionOf(header)) ?? 'none',
      indexed: indexed.has(position),
      transaction: transactions.get(position) ?? null,
    };
    if (stretch.flaw) {
      const previous = stretches.findLast((other, at) => at < place && !other.flaw)?.header;
      const from = previous ? previous.lastOffset + 1n : segment.baseOffset;
      const next =
        completed.get(place + 1) ?? stretches.find((other, at) => at > place && !other.flaw)?.header;
      const until = next?.baseOffset ?? reader.segmentAfter(segment)?.baseOffset ?? null;
      return { ...row, damage: describeDamage(stretch, stretch.end >= segment.sizeBytes, from, until) };
    }
    const whole = completed.get(place);
    const { magic, baseOffset, lastOffset, maxTimestamp } = whole ?? stretch.header;
    return {
      ...row,
      damage: null,
      magic,
      baseOffset,
      lastOffset,
      maxTimestamp,
      recordCount: whole?.recordCount ?? null,
    };
  });
}

function describeDamage(
  { position, flaw }: FlawedStretch,
  isLast: boolean,
  from: bigint,
  until: bigint | null,
): DamagedStretch['damage'] {
  const costsNothing = until === null || until <= from;
  if (flaw.fault === 'zeros' && isLast && costsNothing) {
    const message = `From byte ${position} on there are only zeros, as preallocation or a crash leaves them. They hold no record.`;
    return { kind: 'unused', message, from, until };
  }
  const cause = `At byte ${position}, ${flaw.problem}.`;
  if (flaw.fault === 'cut' && isLast && until === null) {
    const message = `${cause} An unfinished write or copy leaves this. The readable offsets end before ${from}.`;
    return { kind: 'torn', message, from, until };
  }
  return { kind: 'damaged', message: `${cause} ${describeLoss(from, until)}`, from, until };
}

function describeLoss(from: bigint, until: bigint | null): string {
  if (until === null) return `Offsets from ${from} on are unreadable.`;
  if (until <= from) return 'No offset is missing.';
  return until === from + 1n
    ? `Offset ${from} is unreadable.`
    : `Offsets ${from} to ${until - 1n} are unreadable.`;
}
