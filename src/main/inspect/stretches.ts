import { BatchField, type BatchHeader } from '../format/record-batch.ts';
import { readBytes, type ReadableFile } from '../system/disk.ts';
import { type DamageKind, isFlaw, probeEntry } from './entry-probe.ts';
import { FileShrank, FileWindow, isBlank } from './file-window.ts';
import { SalvageScanner } from './salvage-scanner.ts';

export interface SoundStretch {
  position: number;
  end: number;
  header: BatchHeader;
  flaw: null;
}

/** All the bytes from one sound batch to the next. */
export interface FlawedStretch {
  position: number;
  end: number;
  /** What its first bytes claim. */
  header: BatchHeader | null;
  flaw: { fault: DamageKind | 'offset'; problem: string };
}

export type Stretch = SoundStretch | FlawedStretch;

/** A file that is read as a run of batches. */
export interface BatchFile {
  readonly log: ReadableFile;
  readonly sizeBytes: number;
  readonly baseOffset: bigint;
  /** Long damaged stretches by their position, so that each is searched through only once. */
  knownDamage(): Map<number, FlawedStretch>;
}

/** Positions in an index are 32 bits, so no batch is searched for beyond this. */
const MAX_SEGMENT_BYTES = 2 ** 31;
const LONG_DAMAGE_BYTES = 64 * 1024;
/** Of a run of zeros, this much is read in full, and then one sample in every so many bytes. */
const ZEROS_READ_BYTES = 16 * 1024 * 1024;
const ZEROS_STEP_BYTES = 1024 * 1024;
const ZEROS_SAMPLE_BYTES = 512;

/** The file's stretches from a position where one starts. It ends early if the file shrinks meanwhile. */
export function* walkLog(
  file: BatchFile,
  start: number,
  window = new FileWindow(file.log, file.sizeBytes),
): Generator<Stretch> {
  let previous = start === 0 ? file.baseOffset - 1n : null;
  let held: SoundStretch | null = null;
  // A batch's offset lies outside its checksum. Only the batch after it can show that it is wildly high.
  for (const stretch of checkedStretches(file, start, window)) {
    if (held) {
      const next = stretch.flaw ? null : stretch.header.lastOffset;
      const { lastOffset }: BatchHeader = held.header;
      const isWild: boolean = previous !== null && next !== null && next > previous && next < lastOffset;
      if (isWild) {
        const problem = `the batch's offsets end at ${lastOffset}, but those of the next end at ${next}`;
        yield { ...held, flaw: { fault: 'offset', problem } };
      } else {
        yield held;
        previous = lastOffset;
      }
    }
    held = stretch.flaw ? null : stretch;
    if (stretch.flaw) yield stretch;
  }
  if (held) yield held;
}

function* checkedStretches(file: BatchFile, start: number, window: FileWindow): Generator<Stretch> {
  const salvage = new SalvageScanner(file.log, Math.min(file.sizeBytes, MAX_SEGMENT_BYTES));
  // The lower of the last two, so that one wild offset does not disqualify all that follows.
  let [last, lastButOne] = [file.baseOffset, file.baseOffset];
  try {
    for (let position = start; position < file.sizeBytes;) {
      const probed = probeEntry(window, position);
      if (isFlaw(probed)) {
        salvage.skipTo(position, last < lastButOne ? last : lastButOne);
        const first = { position, end: file.sizeBytes, header: probed.claimed, flaw: probed };
        const damage = file.knownDamage().get(position) ?? measureDamage(file, salvage, first);
        if (damage.end - position > LONG_DAMAGE_BYTES) file.knownDamage().set(position, damage);
        yield damage;
        position = damage.end;
      } else {
        [last, lastButOne] = [probed.lastOffset, last];
        yield { position, end: (position += probed.sizeBytes), header: probed, flaw: null };
      }
    }
  } catch (error) {
    if (!(error instanceof FileShrank)) throw error;
  }
}

/** `first` is the flaw as its first bytes show it, taken to reach the file's end. */
function measureDamage(file: BatchFile, salvage: SalvageScanner, first: FlawedStretch): FlawedStretch {
  if (isZeroTail(file, first.position)) {
    return { ...first, header: null, flaw: { fault: 'zeros', problem: 'there are zeros, not a batch' } };
  }
  // A write that is torn in a preallocated log ends in zeros, not at the file's end.
  if (
    first.header &&
    first.flaw.fault === 'checksum' &&
    isZeroTail(file, first.position + first.header.sizeBytes)
  ) {
    return { ...first, flaw: { fault: 'cut', problem: `${first.flaw.problem}, and only zeros follow it` } };
  }
  let damage: FlawedStretch | undefined;
  for (const found of salvage) {
    // A sound batch at the very start means that a broker has just finished writing it.
    if (found.kind === 'batch') {
      return { ...(damage ?? first), end: Math.max(found.position, first.position + 1) };
    }
    const { fault, problem, claimed } = found;
    if (damage?.flaw.fault === 'zeros') {
      damage.flaw = { fault: 'magic', problem: 'there are zeros and other bytes, not a batch' };
    }
    damage ??= { ...first, header: claimed, flaw: { fault, problem } };
  }
  return damage ?? first;
}

/** A preallocated log ends in up to a gigabyte of zeros, and is looked at again whenever it changes. */
function isZeroTail({ log, sizeBytes }: BatchFile, start: number): boolean {
  const isZeros = (position: number, length: number): boolean =>
    isBlank(readBytes(log, position, Math.min(length, sizeBytes - position)));
  if (sizeBytes - start <= BatchField.magic || !isZeros(start, ZEROS_SAMPLE_BYTES)) return false;
  for (let at = start; at < Math.min(sizeBytes, MAX_SEGMENT_BYTES); at += ZEROS_STEP_BYTES) {
    if (!isZeros(at, at - start < ZEROS_READ_BYTES ? ZEROS_STEP_BYTES : ZEROS_SAMPLE_BYTES)) return false;
  }
  return isZeros(Math.max(start, sizeBytes - ZEROS_SAMPLE_BYTES), ZEROS_SAMPLE_BYTES);
}
