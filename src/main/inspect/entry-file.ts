/** The files that are runs of fixed-size entries: the three indexes, and producer snapshots. */
import { crc32c } from '../format/checksums.ts';
import type { Field, FieldValue, FileEntry, FileOutline, OtherFile } from '../../shared/api/files.ts';
import { CordwoodError } from '../../shared/errors.ts';
import type { LogFileKind } from '../../shared/log-file-name.ts';
import { bisect } from '../log/bisect.ts';
import { readBytes, type ReadableFile } from '../system/disk.ts';
import { isBlank } from './file-window.ts';
import { numberValue, optionalValue } from './header-fields.ts';

type Part = [name: string, bytes: number, show?: (stored: bigint, baseOffset: bigint | null) => FieldValue];

const time = (value: bigint): FieldValue => ({ kind: 'timestamp', value });
const relative = (value: bigint, baseOffset: bigint | null): FieldValue =>
  baseOffset === null
    ? numberValue(value)
    : { kind: 'number', value, meaning: `offset ${baseOffset + value}` };

const SNAPSHOT_HEADER: Part[] = [
  ['version', 2],
  ['crc', 4],
  ['count', 4],
];
const SNAPSHOT_VERSION = 1n;
const CHECKSUMMED_FROM = 6;
const CHECKSUM_STEP_BYTES = 1024 * 1024;

const ENTRIES: Partial<Record<LogFileKind, Part[]>> = {
  index: [
    ['relativeOffset', 4, relative],
    ['position', 4],
  ],
  timeindex: [
    ['timestamp', 8, time],
    ['relativeOffset', 4, relative],
  ],
  txnindex: [
    ['version', 2],
    ['producerId', 8],
    ['firstOffset', 8],
    ['lastOffset', 8],
    ['lastStableOffset', 8],
  ],
  'producer-snapshot': [
    ['producerId', 8],
    ['producerEpoch', 2],
    ['lastSequence', 4, optionalValue],
    ['lastOffset', 8, optionalValue],
    ['offsetDelta', 4],
    ['timestamp', 8, time],
    ['coordinatorEpoch', 4, optionalValue],
    ['currentTxnFirstOffset', 8, optionalValue],
  ],
};

export class EntryFile {
  private readonly parts: Part[];
  private readonly entryBytes: number;
  private readonly headerBytes: number;
  private readonly slots: number;

  constructor(
    private readonly file: ReadableFile,
    private readonly facts: OtherFile,
  ) {
    const parts = ENTRIES[facts.kind];
    if (!parts) {
      throw new CordwoodError('invalid', `${facts.name} is neither an index nor a producer snapshot.`);
    }
    this.parts = parts;
    this.entryBytes = sizeOf(parts);
    this.headerBytes = facts.kind === 'producer-snapshot' ? sizeOf(SNAPSHOT_HEADER) : 0;
    this.slots = Math.max(0, Math.floor((facts.sizeBytes - this.headerBytes) / this.entryBytes));
  }

  /** Any slots, in use or not. */
  entries(first: number, limit: number): FileEntry[] {
    const { entryBytes, parts } = this;
    const origin = this.headerBytes + first * entryBytes;
    const bytes = readBytes(this.file, origin, Math.max(0, Math.min(limit, this.slots - first)) * entryBytes);
    return Array.from({ length: Math.floor(bytes.length / entryBytes) }, (_, index) => {
      const start = origin + index * entryBytes;
      return {
        start,
        length: entryBytes,
        fields: this.describe(parts, bytes.subarray(start - origin), start),
      };
    });
  }

  /** `used` is how many entries count, for an index of the log. */
  outline(byte: number | undefined, used?: number): FileOutline {
    const { entryBytes, headerBytes, slots } = this;
    const { sizeBytes } = this.facts;
    const written = headerBytes > 0 ? slots : bisect(slots, (slot) => !this.isZeros(slot)) + 1;
    const count = used ?? written;
    const slot =
      byte === undefined || byte < headerBytes ? -1 : Math.floor((byte - headerBytes) / entryBytes);
    const header = headerBytes > 0 ? this.describeSnapshot() : [];
    const spare = sizeBytes - headerBytes - slots * entryBytes;
    const notes = [
      written > count &&
        `${written - count} more point past the log's end, as a truncation or a copy of a live folder leaves them.`,
      slots > Math.max(written, count) &&
        `${slots - Math.max(written, count)} slots are zeros, which Kafka preallocates while the segment is active.`,
    ];
    const torn = spare > 0 ? `The file ends ${spare} bytes into an entry of ${entryBytes}.` : null;
    return {
      sizeBytes,
      header,
      count,
      slotAtByte: slot < slots ? slot : -1,
      note: notes.filter(Boolean).join(' ') || null,
      problem: torn ?? (headerBytes > 0 ? this.judgeSnapshot(header) : null),
    };
  }

  private describe(parts: Part[], bytes: Buffer, origin: number): Field[] {
    let at = 0;
    return parts.map(([name, length, show = numberValue]) => {
      const stored = length === 8 ? bytes.readBigInt64BE(at) : BigInt(bytes.readIntBE(at, length));
      at += length;
      return { name, start: origin + at - length, length, value: show(stored, this.facts.offset) };
    });
  }

  private isZeros(slot: number): boolean {
    return isBlank(readBytes(this.file, slot * this.entryBytes, this.entryBytes));
  }

  private describeSnapshot(): Field[] {
    const bytes = readBytes(this.file, 0, this.headerBytes);
    if (bytes.length < this.headerBytes) return [];
    let computed = 0;
    for (let at = CHECKSUMMED_FROM; at < this.facts.sizeBytes; at += CHECKSUM_STEP_BYTES) {
      computed = crc32c(
        readBytes(this.file, at, Math.min(CHECKSUM_STEP_BYTES, this.facts.sizeBytes - at)),
        computed,
      );
    }
    return this.describe(SNAPSHOT_HEADER, bytes, 0).map((field) =>
      field.name === 'crc'
        ? { ...field, value: { kind: 'checksum', stored: bytes.readUInt32BE(field.start), computed } }
        : field,
    );
  }

  private judgeSnapshot(header: Field[]): string | null {
    const [version, crc, count] = header.map(({ value }) => value);
    const remedy = 'Kafka would drop this snapshot and replay the log from an older one.';
    if (version?.kind !== 'number' || crc?.kind !== 'checksum' || count?.kind !== 'number') {
      return `The file ends inside its header. ${remedy}`;
    }
    if (version.value !== SNAPSHOT_VERSION) {
      return `The version is ${version.value}, not ${SNAPSHOT_VERSION}. ${remedy}`;
    }
    if (crc.stored !== crc.computed) return `The checksum is wrong. ${remedy}`;
    return count.value === BigInt(this.slots)
      ? null
      : `The count is ${count.value}, but ${this.slots} entries follow. ${remedy}`;
  }
}

function sizeOf(parts: Part[]): number {
  return parts.reduce((sum, [, bytes]) => sum + bytes, 0);
}
