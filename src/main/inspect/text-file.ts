import type { FileOutline, OtherFile, TextLine } from '../../shared/api/files.ts';
import { PAYLOAD_PREVIEW_BYTES } from '../../shared/limits.ts';
import { parseEpochCheckpoint, parseOffsetCheckpoint } from '../format/checkpoint.ts';
import { FormatError } from '../format/format-error.ts';
import { parsePartitionMetadata } from '../format/identity.ts';
import { bisect } from '../log/bisect.ts';
import { readBytes, type ReadableFile } from '../system/disk.ts';
import { meaningOf } from './line-meanings.ts';

/** A checkpoint of 100,000 partitions with long names. */
const MAX_TEXT_BYTES = 16 * 1024 * 1024;
const MAX_LINES = 200_000;
const NEWLINE = 0x0a;
/** Kafka writes its JSON on one line, which is shown a member at a time. */
const AFTER_MEMBER = 0x2c;

/** A checkpoint, properties or JSON file, line by line. */
export class TextFile {
  private readonly bytes: Buffer;
  /** Where each line starts, and then where the last one ends. */
  private readonly bounds = [0];

  constructor(
    file: ReadableFile,
    private readonly facts: OtherFile,
  ) {
    const bytes = (this.bytes = readBytes(file, 0, Math.min(facts.sizeBytes, MAX_TEXT_BYTES)));
    for (let at = 0; at < bytes.length && this.bounds.length <= MAX_LINES; at++) {
      const isEnd =
        bytes[at] === NEWLINE || (this.isJson && bytes[at] === AFTER_MEMBER && bytes[at + 1] !== NEWLINE);
      if (isEnd || at === bytes.length - 1) this.bounds.push(at + 1);
    }
  }

  lines(first: number, limit: number): TextLine[] {
    const { bounds, facts } = this;
    return bounds.slice(first + 1, first + 1 + limit).map((end, index) => {
      const start = bounds[first + index] ?? 0;
      const line = this.bytes.subarray(start, end);
      const length = line.length - (line.at(-1) === NEWLINE ? (line.at(-2) === 0x0d ? 2 : 1) : 0);
      const bytes = line.subarray(0, Math.min(length, PAYLOAD_PREVIEW_BYTES));
      const meaning = meaningOf(facts, bytes.toString(), first + index);
      return { start, length: end - start, text: { bytes: new Uint8Array(bytes), length }, meaning };
    });
  }

  outline(byte: number | undefined): FileOutline {
    const { bounds } = this;
    const { sizeBytes } = this.facts;
    const count = bounds.length - 1;
    const isWhole = bounds.at(-1) === sizeBytes;
    const slot = byte === undefined ? -1 : bisect(bounds.length, (line) => (bounds[line] ?? 0) <= byte);
    return {
      sizeBytes,
      header: [],
      count,
      slotAtByte: slot < count ? slot : -1,
      note: isWhole ? null : `Only the first ${bounds.at(-1)} bytes are shown as lines.`,
      problem: isWhole ? this.findProblem() : null,
    };
  }

  private get isJson(): boolean {
    return this.facts.kind === 'quorum-state' || this.facts.kind === 'clean-shutdown';
  }

  private findProblem(): string | null {
    const text = this.bytes.toString();
    const { kind } = this.facts;
    try {
      if (kind === 'offset-checkpoint') parseOffsetCheckpoint(text);
      if (kind === 'leader-epoch-checkpoint') parseEpochCheckpoint(text);
      if (this.isJson && text !== '') JSON.parse(text);
    } catch (error) {
      if (error instanceof FormatError) return `It does not parse: ${error.message}.`;
      if (error instanceof SyntaxError) return 'It is not valid JSON.';
      throw error;
    }
    return kind === 'partition-metadata' && parsePartitionMetadata(text) === null
      ? 'It does not name a topic id.'
      : null;
  }
}
