import { EyeOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SeekExplanation } from '../../../shared/api/seek.ts';
import { PlaceLink } from '../../navigation/place-link.tsx';

/** Why some consumers do not get a record that a seek found. */
export function HiddenRecord({ seek: { verdict, reason } }: { seek: SeekExplanation }): ReactNode {
  if (reason === null) return null;
  return (
    <p className="caution" role="note" aria-label="Hidden record" data-tone="warning">
      <EyeOff />
      <span>
        {reason}{' '}
        {(verdict === 'open' || verdict === 'held-back') && (
          <PlaceLink to={{ screen: 'transactions' }}>Show open transactions</PlaceLink>
        )}
      </span>
    </p>
  );
}
