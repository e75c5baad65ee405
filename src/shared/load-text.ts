import type { LoadedPartition } from './api/snapshots.ts';
import { countOf } from './text.ts';

export function describeLoaded({ records, logStartOffset, logEndOffset }: LoadedPartition): string {
  if (logStartOffset === logEndOffset) return `empty, and goes on at offset ${logEndOffset}`;
  return `${countOf(records, 'record')} in offsets ${logStartOffset} to ${logEndOffset - 1n}`;
}
