import type { ReactNode } from 'react';
import { countOf } from '../../shared/text.ts';
import { useSource } from '../api/source.ts';
import { formatCount } from '../text/numbers.ts';

export const ESTIMATE_REASON =
  'Lag is an estimate: the difference between offsets, which also counts markers, compacted gaps and aborted records.';
export const UNKNOWN_REASON = 'The cluster does not tell where every partition ends. One may be offline.';

interface Props {
  lag: bigint | null;
  offsetLag: bigint | null;
  /** In place of the bare count. */
  children?: ReactNode;
}

/** Lag in readable records. Kafka's figure stands beside it where the two differ. */
export function LagFigure({ lag, offsetLag, children }: Props): ReactNode {
  const isRemote = useSource().connection !== null;
  if (offsetLag === null) {
    return (
      <span className="muted" title={UNKNOWN_REASON}>
        unknown
      </span>
    );
  }
  if (isRemote && lag === null) {
    // With no offset to go there is no record to go.
    return offsetLag === 0n ? '0' : <span title={ESTIMATE_REASON}>≈ {formatCount(offsetLag)}</span>;
  }
  const reason =
    lag === null
      ? 'Its records are still being counted, or cannot be read.'
      : 'That includes markers, gaps, and records that are aborted or not yet stable.';
  return (
    <>
      {lag === null ? <span className="muted">…</span> : (children ?? formatCount(lag))}
      {lag !== offsetLag && (
        <span
          className="offset-lag muted"
          title={`Kafka's tools show ${formatCount(offsetLag)}, the difference between the offsets. ${reason}`}
        >
          {' '}
          ({countOf(offsetLag, 'offset')})
        </span>
      )}
    </>
  );
}
