import type { ReactNode } from 'react';
import type { SegmentSummary } from '../../../shared/api/files.ts';
import { segmentFileName } from '../../../shared/segment-file-name.ts';
import { countOf } from '../../../shared/text.ts';
import { useCan } from '../../api/source.ts';
import { PlaceLink } from '../../navigation/place-link.tsx';
import type { FilesPlace } from '../../navigation/place.ts';
import { formatBytes, sum } from '../../text/numbers.ts';
import { Badge } from '../../ui/badge.tsx';
import { offsetsOf } from './segment-blocks.ts';
import { SegmentStrip } from './segment-strip.tsx';

interface Props {
  place: FilesPlace;
  segments: SegmentSummary[];
  /** The open segment's base offset. */
  current: bigint | undefined;
}

export function SegmentsCard({ place, segments, current }: Props): ReactNode {
  const canClean = useCan('cleanup.run');
  const segment = segments.find(({ baseOffset }) => baseOffset === current);
  return (
    <section className="card overview-card" aria-label="Segments">
      <header className="row">
        <h2>{countOf(segments.length, 'segment')}</h2>
        <span className="muted">
          {formatBytes(sum(segments.map(({ sizeBytes }) => sizeBytes)))}, drawn to scale
        </span>
        {canClean && (
          <PlaceLink to={{ screen: 'retention', topic: place.topic }}>Roll, compact or delete</PlaceLink>
        )}
      </header>
      <div className="step-body">
        <SegmentStrip place={place} segments={segments} chosen={current} />
        <p className="muted truncate">
          Each is named after its first offset, and only the last one grows. Seek an offset to see how Kafka
          finds a record.
        </p>
        {segment && (
          <p className="step-result row">
            <code>{segmentFileName(segment.baseOffset, 'log')}</code>
            <code className="muted">{offsetsOf(segment)}</code>
            {segment === segments.at(-1) && <Badge tone="ok">active</Badge>}
          </p>
        )}
      </div>
    </section>
  );
}
