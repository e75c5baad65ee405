import './payload-cell.css';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RecordPart, ShownPayload } from '../../shared/api/records/records.ts';
import { countOf } from '../../shared/text.ts';
import { Badge } from '../ui/badge.tsx';
import { PayloadText } from '../ui/payload-text.tsx';
import { FORMAT_NAMES } from './format-names.ts';

/** A key or a value on one line. */
export function PayloadCell({
  payload,
  part,
}: {
  payload: ShownPayload | null;
  part: RecordPart;
}): ReactNode {
  if (!payload?.sizeBytes) return <AbsentPayload part={part} isNull={!payload} />;
  const { format, text, sizeBytes, problem } = payload;
  return (
    <span
      className="payload-cell truncate"
      data-format={format}
      title={problem ?? `${FORMAT_NAMES[format]}, ${countOf(sizeBytes, 'byte')}`}
    >
      {problem ? (
        <>
          <Badge tone="warning" icon={TriangleAlert}>
            not decoded
          </Badge>
          <span className="muted">{problem}</span>
        </>
      ) : (
        format === 'hex' && <Badge tone="neutral">hex</Badge>
      )}
      <PayloadText payload={text} />
    </span>
  );
}

/** Each has a frame or a fill, which no text has. */
export function AbsentPayload({ part, isNull }: { part: RecordPart; isNull: boolean }): ReactNode {
  if (!isNull) return <span className="payload-absent">empty, 0 bytes</span>;
  return part === 'key' ? (
    <Badge tone="neutral" title="The key is null">
      no key
    </Badge>
  ) : (
    <Badge tone="violet" title="The value is null">
      tombstone
    </Badge>
  );
}
