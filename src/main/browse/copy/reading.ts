/** How every pass of a copy reads, so that they agree on which records it is about. */
import type { CopyRange } from '../../../shared/api/copy.ts';
import { CordwoodError } from '../../../shared/errors.ts';
import { FormatError } from '../../format/format-error.ts';
import {
  type Chunk,
  describeUnreadable,
  type ReadRange,
  type RecordSource,
  type SourceBatch,
  type SourceRecord,
} from '../source.ts';

const CHUNK_BYTES = 1024 * 1024;
/** Partitions that are read at once, which hides a distant cluster's latency and bounds the memory. */
export const PARALLEL_PARTITIONS = 8;

export type Times = Pick<CopyRange, 'since' | 'until'>;
export type Span = Pick<ReadRange, 'topic' | 'partition' | 'from' | 'until'> & Partial<ReadRange>;

/** Committed records and oldest first, unless the span says otherwise. A copy never steps over damage. */
export async function* chunksOf(
  source: RecordSource,
  span: Span,
  signal: AbortSignal,
): AsyncGenerator<Chunk> {
  const range: ReadRange = { direction: 'newer', isolation: 'committed', maxBytes: CHUNK_BYTES, ...span };
  while (range.from < range.until) {
    signal.throwIfAborted();
    const chunk = await source.read({ ...range });
    if (chunk.notes.length > 0) throw new CordwoodError('damaged', chunk.notes.join(' '));
    yield chunk;
    if (range.direction === 'newer') range.from = chunk.until;
    else range.until = chunk.from;
  }
}

/** Each record is judged by its own timestamp, since a log need not be in order of time. */
export function wantedIn(batch: SourceBatch, { since, until }: Times, span: Span): SourceRecord[] {
  if (since !== undefined && batch.header.maxTimestamp < since) return [];
  try {
    return batch
      .records()
      .filter(
        ({ timestamp }) => timestamp >= (since ?? timestamp) && (until === undefined || timestamp < until),
      );
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    throw new CordwoodError('damaged', describeUnreadable(span, batch, error));
  }
}

/** A few at a time. A failure waits for the rest of its group, so that nothing goes on behind the caller. */
export async function inGroups<Item, Result>(
  items: readonly Item[],
  action: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let start = 0; start < items.length; start += PARALLEL_PARTITIONS) {
    for (const outcome of await Promise.allSettled(
      items.slice(start, start + PARALLEL_PARTITIONS).map(action),
    )) {
      if (outcome.status === 'rejected') throw outcome.reason;
      results.push(outcome.value);
    }
  }
  return results;
}
