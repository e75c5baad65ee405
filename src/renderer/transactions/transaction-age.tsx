import type { ReactNode } from 'react';
import type { OpenTransaction } from '../../shared/api/transactions.ts';
import { useSource } from '../api/source.ts';
import { clamp } from '../text/numbers.ts';
import { formatDuration } from '../text/time.ts';
import { useNow } from '../ui/use-now.ts';

const NEARLY_OVER = 0.8;

export function TransactionAge({
  transaction: { startedAtMs, timeoutMs },
}: {
  transaction: OpenTransaction;
}): ReactNode {
  const ageMs = useNow() - startedAtMs;
  // No timeout runs in a copy.
  if (useSource().folder) return formatDuration(ageMs);
  if (timeoutMs === null) return `${formatDuration(ageMs)}, no timeout`;
  const share = clamp(ageMs / timeoutMs, 0, 1);
  return (
    <span className="transaction-age" data-tone={share < NEARLY_OVER ? 'blue' : 'warning'}>
      {formatDuration(ageMs)} <span className="muted">of {formatDuration(timeoutMs)}</span>
      <i style={{ backgroundSize: `${share * 100}%` }} />
    </span>
  );
}
