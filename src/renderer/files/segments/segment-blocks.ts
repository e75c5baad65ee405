import type { SegmentSummary } from '../../../shared/api/files.ts';
import { formatSpan, sum } from '../../text/numbers.ts';

type Extent = Pick<SegmentSummary, 'baseOffset' | 'endOffset' | 'sizeBytes'>;

/** Neighbouring segments `[first, end)`, drawn as one. */
export interface SegmentBlock extends Extent {
  first: number;
  end: number;
}

/** At most `maxBlocks` blocks, and two more so that the segment at `alone` has one to itself. */
export function segmentBlocks(segments: readonly Extent[], maxBlocks: number, alone: number): SegmentBlock[] {
  const size = Math.ceil(segments.length / Math.max(1, maxBlocks));
  const starts = [...segments.keys()].filter(
    (place) => place % size === 0 || place === alone || place === alone + 1,
  );
  return starts.map((first, block) => {
    const end = starts[block + 1] ?? segments.length;
    const members = segments.slice(first, end);
    return {
      first,
      end,
      baseOffset: members[0]?.baseOffset ?? 0n,
      endOffset: members.at(-1)?.endOffset ?? 0n,
      sizeBytes: sum(members.map((member) => member.sizeBytes)),
    };
  });
}

export function offsetsOf({ baseOffset, endOffset }: Extent): string {
  return endOffset > baseOffset ? formatSpan(baseOffset, endOffset - 1n) : 'empty';
}

/** All of them for no text; for an offset or a file's name, the one that holds it. */
export function searchSegments<Segment extends Extent>(
  segments: readonly Segment[],
  text: string,
): readonly Segment[] {
  if (text === '') return segments;
  const digits = /^(\d+)(\.\w*)?$/.exec(text.replaceAll(',', ''))?.[1];
  const holder = digits && segments.findLast((segment) => segment.baseOffset <= BigInt(digits));
  return holder ? [holder] : [];
}
