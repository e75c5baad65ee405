import type { Isolation } from '../../../shared/api/records/records.ts';
import { FormatError } from '../../format/format-error.ts';
import {
  type Chunk,
  describeUnreadable,
  ReadDeclined,
  type ReadRange,
  type RecordSource,
  type SourceRecord,
} from '../source.ts';

const FIRST_READ_BYTES = 8 * 1024;
const MAX_READ_BYTES = 1024 * 1024;
/** A run of aborted records may be any length, and a page must come soon. */
const MAX_FRUITLESS_BYTES = 64 * 1024 * 1024;

export interface Course {
  topic: string;
  direction: ReadRange['direction'];
  isolation: Isolation;
}

/** One partition, read in one direction from a cut up to a bound. */
export class Lane {
  /** It stopped short of its bound, with no record to show for it. */
  isStalled = false;
  private maxBytes = FIRST_READ_BYTES;
  private readonly ahead: Chunk[] = [];

  constructor(
    readonly partition: number,
    /** The cut up to which its records have been taken. */
    public cut: bigint,
    readonly bound: bigint,
    private readonly course: Course,
  ) {}

  /** Moves the cut back to just before a record that it gave. */
  giveBack({ offset }: SourceRecord): void {
    this.cut = this.course.direction === 'newer' ? offset : offset + 1n;
    this.isStalled = false;
  }

  /** The records of a batch at a time, in the lane's direction. */
  async *batches(source: RecordSource, notes: Set<string>): AsyncGenerator<SourceRecord[]> {
    let fruitlessBytes = 0;
    while (this.cut !== this.bound) {
      if ((this.isStalled = fruitlessBytes > MAX_FRUITLESS_BYTES)) return;
      const chunk = this.ahead.shift() ?? (await this.read(source, this.cut));
      for (const note of chunk.notes) notes.add(note);
      fruitlessBytes = chunk.batches.length > 0 ? 0 : fruitlessBytes + chunk.sizeBytes;
      yield* this.recordsOf(chunk, notes);
      this.cut = this.farEndOf(chunk);
    }
  }

  /** Reads one more chunk, and keeps it for `batches`. Null at the bound, or if the source has no room for it. */
  async readAhead(source: RecordSource): Promise<Chunk | null> {
    const last = this.ahead.at(-1);
    const cut = last ? this.farEndOf(last) : this.cut;
    if (cut === this.bound) return null;
    try {
      const chunk = await this.read(source, cut, { isOptional: true });
      this.ahead.push(chunk);
      return chunk;
    } catch (error) {
      if (error instanceof ReadDeclined) return null;
      throw error;
    }
  }

  *recordsOf(chunk: Chunk, notes?: Set<string>): Generator<SourceRecord[]> {
    const { partition, course } = this;
    const inOrder = <Item>(items: Item[]): Item[] =>
      course.direction === 'newer' ? items : items.toReversed();
    for (const batch of inOrder(chunk.batches)) {
      try {
        yield inOrder(batch.records());
      } catch (error) {
        if (!(error instanceof FormatError)) throw error;
        notes?.add(describeUnreadable({ topic: course.topic, partition }, batch, error));
      }
    }
  }

  private read(source: RecordSource, cut: bigint, need: Pick<ReadRange, 'isOptional'> = {}): Promise<Chunk> {
    const { partition, bound, course, maxBytes } = this;
    this.maxBytes = Math.min(4 * maxBytes, MAX_READ_BYTES);
    const [from, until] = course.direction === 'newer' ? [cut, bound] : [bound, cut];
    return source.read({ ...course, ...need, partition, from, until, maxBytes });
  }

  private farEndOf(chunk: Chunk): bigint {
    return this.course.direction === 'newer' ? chunk.until : chunk.from;
  }
}
