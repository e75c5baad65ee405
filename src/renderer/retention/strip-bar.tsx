import type { CSSProperties, ReactNode } from 'react';
import type { PartitionStrip } from '../../shared/api/cleanup.ts';
import { countOf } from '../../shared/text.ts';
import { offsetsOf } from '../files/segments/segment-blocks.ts';
import { labelThatFits } from '../files/strip-label.ts';
import { type FilesPlace, hrefOf } from '../navigation/place.ts';
import { formatBytes, formatSpan } from '../text/numbers.ts';
import { offsetScale, OPEN_END_WIDTH } from './strip-layout.ts';

interface Props {
  place: FilesPlace;
  strip: PartitionStrip;
  width: number;
}

/** A log along its offsets. The active segment runs on past the log end, so that it shows while empty. */
export function StripBar({ place, strip, width }: Props): ReactNode {
  const { segments, gaps, logStartOffset, lastStableOffset, highWatermark, logEndOffset } = strip;
  const scale = offsetScale(strip);
  const between = (from: bigint, until: bigint): CSSProperties => ({
    left: scale(from) * width,
    width: (scale(until) - scale(from)) * width,
  });
  const zones = [
    { kind: 'deleted', from: segments[0]?.baseOffset ?? 0n, until: logStartOffset, name: 'Deleted' },
    { kind: 'unstable', from: lastStableOffset, until: highWatermark, name: 'Held back by a transaction' },
    { kind: 'unreplicated', from: highWatermark, until: logEndOffset, name: 'Not yet replicated' },
  ].filter(({ from, until }) => from < until);
  const marks = { start: logStartOffset, watermark: highWatermark, stable: lastStableOffset };

  return (
    <div className="strip-bar">
      {segments.map((segment, index) => {
        const { baseOffset, endOffset, sizeBytes, count } = segment;
        const isActive = index === segments.length - 1;
        const name = count > 1 ? `${countOf(count, 'segment')} from ${baseOffset}` : `Segment ${baseOffset}`;
        const summary = `${offsetsOf(segment)} · ${formatBytes(sizeBytes)}`;
        const title = `${name}${isActive ? ', active' : ''}: ${summary}`;
        const blockWidth = (scale(endOffset) - scale(baseOffset)) * width;
        return (
          <a
            key={baseOffset}
            className="strip-segment"
            href={hrefOf({ ...place, segment: baseOffset })}
            data-active={isActive}
            style={
              isActive
                ? { left: scale(baseOffset) * width, right: 0, paddingRight: OPEN_END_WIDTH }
                : between(baseOffset, endOffset)
            }
            aria-label={title}
            title={title}
            tabIndex={-1}
          >
            {labelThatFits(blockWidth - 6, [summary, offsetsOf(segment), `${baseOffset}`])}
          </a>
        );
      })}
      {gaps.map(({ from, until, missing }) => (
        <i
          key={from}
          className="strip-zone"
          data-kind="gap"
          style={{ ...between(from, until), opacity: 0.3 + (0.7 * Number(missing)) / Number(until - from) }}
          title={`Compacted away: ${countOf(missing, 'offset')} in ${formatSpan(from, until - 1n)}`}
        />
      ))}
      {zones.map(({ kind, from, until, name }) => (
        <i
          key={kind}
          className="strip-zone"
          data-kind={kind}
          style={between(from, until)}
          title={`${name}: ${formatSpan(from, until - 1n)}`}
        />
      ))}
      {Object.entries(marks).map(
        ([kind, offset]) =>
          (kind !== 'stable' || offset < highWatermark) && (
            <i key={kind} className="strip-mark" data-kind={kind} style={{ left: scale(offset) * width }} />
          ),
      )}
    </div>
  );
}
