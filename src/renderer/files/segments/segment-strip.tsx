import type { ReactNode } from 'react';
import type { SegmentSummary } from '../../../shared/api/files.ts';
import { countOf } from '../../../shared/text.ts';
import { type FilesPlace, hrefOf } from '../../navigation/place.ts';
import { formatBytes, sum } from '../../text/numbers.ts';
import { useSize } from '../../ui/use-size.ts';
import { openSegment } from '../replica.ts';
import { labelThatFits } from '../strip-label.ts';
import { offsetsOf, segmentBlocks } from './segment-blocks.ts';

const PIXELS_PER_BLOCK = 9;

interface Props {
  place: FilesPlace;
  segments: SegmentSummary[];
  /** A base offset. */
  chosen: bigint | undefined;
  /** Places in `segments` that a seek compared. */
  probes?: number[];
}

/** The segments side by side, each as wide as it is large. The segment picker is the keyboard's way. */
export function SegmentStrip({ place, segments, chosen, probes = [] }: Props): ReactNode {
  const { measure, width } = useSize();
  const chosenPlace = segments.findIndex((segment) => segment.baseOffset === chosen);
  const blocks = segmentBlocks(segments, Math.floor(width / PIXELS_PER_BLOCK), chosenPlace);
  const totalBytes = sum(blocks.map((block) => block.sizeBytes));
  return (
    <div ref={measure} className="strip" role="group" aria-label="Segments, to scale">
      {blocks.map((block) => {
        const { first, end, baseOffset, sizeBytes } = block;
        const share = totalBytes === 0 ? 1 : sizeBytes / totalBytes;
        const summary = `${offsetsOf(block)} · ${formatBytes(sizeBytes)}`;
        const name =
          end - first > 1 ? `${countOf(end - first, 'segment')} from ${baseOffset}` : `Segment ${baseOffset}`;
        const isProbed = probes.some((probe) => probe >= first && probe < end);
        return (
          <a
            key={first}
            href={hrefOf(openSegment(place, baseOffset))}
            style={{ flexGrow: share * width }}
            data-state={first === chosenPlace ? 'chosen' : isProbed ? 'probed' : undefined}
            aria-label={`${name}: ${summary}`}
            title={`${name}: ${summary}`}
            tabIndex={-1}
          >
            {labelThatFits(share * (width - 2 * blocks.length), [summary, offsetsOf(block), `${baseOffset}`])}
          </a>
        );
      })}
    </div>
  );
}
