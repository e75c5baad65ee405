import { Flag } from 'lucide-react';
import type { ReactNode } from 'react';
import type { BatchTransaction, MarkerPlace } from '../../../shared/api/files.ts';
import { PlaceLink } from '../../navigation/place-link.tsx';
import { type FilesPlace, hrefOf } from '../../navigation/place.ts';
import { Badge, type Tone } from '../../ui/badge.tsx';
import { openFile } from '../replica.ts';

const TONES: Record<BatchTransaction['outcome'], Tone> = {
  committed: 'ok',
  aborted: 'danger',
  open: 'warning',
  unknown: 'neutral',
};

interface Props {
  place: FilesPlace;
  transaction: BatchTransaction;
}

function openMarker(place: FilesPlace, { segment, position }: MarkerPlace): FilesPlace {
  return { ...openFile(place, segment), batch: position };
}

function markerType({ outcome }: BatchTransaction): string {
  return outcome === 'committed' ? 'COMMIT' : 'ABORT';
}

/** What the key or value of a marker's record means. Undefined for any other part, or any other record. */
export function decodedMarkerPart(transaction: BatchTransaction | null, part: string): string | undefined {
  if (!transaction?.isMarker) return undefined;
  if (part === 'key') return markerType(transaction);
  return part === 'value' && transaction.marker
    ? `coordinator epoch ${transaction.marker.coordinatorEpoch}`
    : undefined;
}

/** For the batch list. */
export function OutcomeTag({ place, transaction }: Props): ReactNode {
  const { outcome, isMarker, marker } = transaction;
  if (isMarker) {
    return (
      <Badge tone={TONES[outcome]} icon={Flag} title={`The marker that ${outcome} a transaction`}>
        {markerType(transaction)}
      </Badge>
    );
  }
  const badge = <Badge tone={TONES[outcome]}>{outcome}</Badge>;
  if (!marker) return badge;
  return (
    <a
      href={hrefOf(openMarker(place, marker))}
      title={`Go to its marker, at offset ${marker.offset}`}
      tabIndex={-1}
    >
      {badge}
    </a>
  );
}

/** Beneath the selected batch's fields. */
export function TransactionNote({ place, transaction }: Props): ReactNode {
  const { producerId, outcome, isMarker, marker } = transaction;
  const owner = `producer ${producerId}`;
  return (
    <p className="pane-note" role="note" aria-label="Transaction" data-tone={TONES[outcome]}>
      {isMarker ? (
        `This marker ${outcome} the transaction of ${owner}. Applications never see it.`
      ) : outcome === 'unknown' ? (
        `In a transaction of ${owner} whose marker was not found nearby: it is open, or was committed much later.`
      ) : outcome === 'open' ? (
        <>
          In an <PlaceLink to={{ screen: 'transactions' }}>open transaction</PlaceLink> of {owner}: no marker
          yet.
        </>
      ) : (
        <>
          In a transaction of {owner}, {outcome}
          {marker && (
            <>
              {' by '}
              <PlaceLink to={openMarker(place, marker)}>the marker at offset {`${marker.offset}`}</PlaceLink>
            </>
          )}
          .
        </>
      )}
    </p>
  );
}
