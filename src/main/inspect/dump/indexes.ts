/** The three indexes. Entries are checked against their segment by rules that hold for every version of Kafka. */
import {
  type IndexLayout,
  offsetIndexLayout,
  timeIndexLayout,
  transactionIndexLayout,
} from '../../format/index-entry.ts';
import { isLegacy } from '../../format/legacy-message.ts';
import { isBlank } from '../file-window.ts';
import type { FoundFile } from '../folders/listing.ts';
import { readRange } from '../whole-file.ts';
import { type DumpOptions, type PlainItem, remark } from './items.ts';
import { endOf, IndexedLog } from './indexed-log.ts';

const SLOTS_PER_READ = 8192;
const PAST_THE_END = 'lies past the end of the segment';

/** Says what is wrong with an entry, as a predicate. */
type Check<Entry> = (entry: Entry, before: Entry | null, log: IndexedLog) => string | null;

export function dumpOffsetIndex(file: FoundFile, options: DumpOptions, isLast: boolean): Iterable<PlainItem> {
  const check: Check<{ offset: bigint; position: number }> = ({ offset, position }, before, log) => {
    if (position <= (before?.position ?? -1) || offset <= (before?.offset ?? -1n)) return 'is out of order';
    const found = log.advance((stretch) => endOf(stretch) > position);
    if (!found) return PAST_THE_END;
    if (found.kind === 'damage') return log.isTorn(found) ? PAST_THE_END : null;
    if (found.position !== position) return `points into the batch at position ${found.position}`;
    const { baseOffset } = found.header;
    if (!isLegacy(found.header) && offset < baseOffset) {
      return `points to a batch that starts at offset ${baseOffset}`;
    }
    // Kafka 2.0 to 4.0 may name the last of several batches that were appended together.
    const holder = log.advance((stretch) => stretch.kind === 'damage' || stretch.header.lastOffset >= offset);
    return holder ? null : PAST_THE_END;
  };
  return dumpSparseIndex(file, 'indexEntry', offsetIndexLayout, check, { ...options, isLast });
}

export function dumpTimeIndex(file: FoundFile, options: DumpOptions, isLast: boolean): Iterable<PlainItem> {
  const check: Check<{ timestamp: bigint; offset: bigint }> = ({ timestamp, offset }, before, log) => {
    if (before && (timestamp <= before.timestamp || offset < before.offset)) return 'is out of order';
    const found = log.advance((stretch) => stretch.kind === 'batch' && stretch.header.lastOffset >= offset);
    if (found?.kind !== 'batch') return log.hasPassedDamage ? null : PAST_THE_END;
    const { baseOffset, maxTimestamp } = found.header;
    if (maxTimestamp === timestamp || (log.hasPassedDamage && offset < baseOffset)) return null;
    return `names a batch whose largest timestamp is ${maxTimestamp}`;
  };
  return dumpSparseIndex(file, 'timeIndexEntry', timeIndexLayout, check, { ...options, isLast });
}

export function* dumpTransactionIndex(file: FoundFile, options: DumpOptions): Generator<PlainItem> {
  let lastMarker = -1n;
  for (const [slot, position] of slotsOf(file, transactionIndexLayout.entryBytes)) {
    const fields = { version: slot.readInt16BE(0), ...transactionIndexLayout.read(slot, 0, 0n) };
    if (!options.checkIndexes) yield { type: 'abortedTransaction', fields };
    if (fields.version !== 0 || fields.lastOffset <= lastMarker || fields.firstOffset > fields.lastOffset) {
      yield remark('problem', file.path, `The entry at position ${position} cannot be right.`, position);
    } else lastMarker = fields.lastOffset;
  }
  yield* partialSlot(file, transactionIndexLayout.entryBytes);
}

function* dumpSparseIndex<Entry extends { offset: bigint }>(
  file: FoundFile,
  type: PlainItem['type'],
  layout: IndexLayout<Entry>,
  check: Check<Entry>,
  { checkIndexes, offsets, isLast }: DumpOptions & { isLast: boolean },
): Generator<PlainItem> {
  const { entryBytes } = layout;
  const slotCount = Math.floor(file.sizeBytes / entryBytes);
  // An active segment's indexes are preallocated, and a truncation leaves old entries in them.
  const isUntrimmed = slotCount > 1 && isBlank(readRange(file, (slotCount - 1) * entryBytes, entryBytes));
  let log = IndexedLog.beside(file);
  if (!log && slotCount > 0) {
    yield remark('note', file.path, 'Its segment is not beside it, so its entries are not checked.');
  }
  try {
    let before: Entry | null = null;
    for (const [slot, position] of slotsOf(file, entryBytes)) {
      if (isUntrimmed && isBlank(slot)) {
        yield remark(
          'note',
          file.path,
          `The last ${slotCount - position / entryBytes} slots are unused.`,
          position,
        );
        break;
      }
      const entry = layout.read(slot, 0, file.offset ?? 0n);
      const isWanted = !offsets || (entry.offset >= offsets.from && entry.offset <= offsets.to);
      if (isWanted && !checkIndexes) yield { type, fields: { ...entry } };
      const fault: string | null = log && check(entry, before, log);
      if (fault === null) {
        before = entry;
        log?.confirm();
        continue;
      }
      const isOrdinary = isUntrimmed || file.leftover !== null || (isLast && fault === PAST_THE_END);
      const excuse = isOrdinary ? ' That is ordinary in an index that was still being written.' : '';
      yield remark(
        isOrdinary ? 'note' : 'problem',
        file.path,
        `The entry for offset ${entry.offset} ${fault}.${excuse}`,
        position,
      );
      // A wild entry may have taken the walk too far for the next.
      if (log?.rewind()) continue;
      log = null;
      yield remark('note', file.path, 'The entries after this one are not checked.', position);
    }
  } finally {
    log?.close();
  }
  yield* partialSlot(file, entryBytes);
}

function* slotsOf(file: FoundFile, entryBytes: number): Generator<[Buffer, number]> {
  const pieceBytes = SLOTS_PER_READ * entryBytes;
  for (let start = 0; start < file.sizeBytes; start += pieceBytes) {
    const piece = readRange(file, start, Math.min(pieceBytes, file.sizeBytes - start));
    for (let at = 0; at + entryBytes <= piece.length; at += entryBytes) {
      yield [piece.subarray(at, at + entryBytes), start + at];
    }
  }
}

function partialSlot({ path, sizeBytes }: FoundFile, entryBytes: number): PlainItem[] {
  const extra = sizeBytes % entryBytes;
  if (extra === 0) return [];
  return [
    remark(
      'problem',
      path,
      `The file ends ${extra} bytes into an entry of ${entryBytes}.`,
      sizeBytes - extra,
    ),
  ];
}
