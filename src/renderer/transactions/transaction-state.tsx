import { Check, CircleHelp, Hourglass, type LucideIcon, TriangleAlert, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { OpenTransaction } from '../../shared/api/transactions.ts';
import { Badge, type Tone } from '../ui/badge.tsx';
import { ClientName } from '../ui/client-name.tsx';

export const STATES: Record<OpenTransaction['state'], { tone: Tone; icon: LucideIcon; meaning: string }> = {
  Ongoing: {
    tone: 'blue',
    icon: Hourglass,
    meaning: 'Its producer has yet to commit or abort it. The coordinator aborts it when its timeout passes.',
  },
  PrepareCommit: {
    tone: 'ok',
    icon: Check,
    meaning:
      'It is committed, and ends once every partition has its marker. An offline partition delays that.',
  },
  PrepareAbort: {
    tone: 'warning',
    icon: X,
    meaning: 'It is aborted, and ends once every partition has its marker. An offline partition delays that.',
  },
  Hanging: {
    tone: 'danger',
    icon: TriangleAlert,
    meaning:
      'Its records are in the log, but no coordinator has this transaction, so no timeout will end it. Abort it to let consumers go on.',
  },
  Unknown: {
    tone: 'warning',
    icon: CircleHelp,
    meaning:
      'Its coordinator is unavailable, and may have decided to commit it. Start the brokers that are down.',
  },
};

export function canAbort({ state }: OpenTransaction): boolean {
  return state === 'Ongoing' || state === 'Hanging';
}

export function heldBackBy({ partitions }: OpenTransaction): bigint {
  return partitions.reduce((total, { offsetsHeldBack }) => total + (offsetsHeldBack ?? 0n), 0n);
}

export function TransactionStateBadge({
  transaction: { state },
}: {
  transaction: OpenTransaction;
}): ReactNode {
  const { tone, icon, meaning } = STATES[state];
  return (
    <Badge tone={tone} icon={icon} title={meaning}>
      {state}
    </Badge>
  );
}

export function TransactionName({ transaction }: { transaction: OpenTransaction }): ReactNode {
  const { transactionalId, producerId } = transaction;
  if (transactionalId !== null) return <ClientName name={transactionalId} />;
  return <span className="payload-absent">producer {`${producerId}`}</span>;
}
