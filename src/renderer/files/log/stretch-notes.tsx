import type { ReactNode } from 'react';
import type { BatchRow, DamagedStretch } from '../../../shared/api/files.ts';
import { countOf } from '../../../shared/text.ts';
import { Badge, type Tone } from '../../ui/badge.tsx';

type Damage = DamagedStretch['damage'];

const KINDS: Record<Damage['kind'], { tone: Tone; title: string }> = {
  damaged: { tone: 'danger', title: 'Damage' },
  torn: { tone: 'warning', title: 'Torn batch' },
  unused: { tone: 'neutral', title: 'Unused space' },
};

export function titleOf({ damage }: BatchRow): string {
  return damage ? KINDS[damage.kind].title : 'Batch';
}

export function damageTone({ kind }: Damage): Tone {
  return KINDS[kind].tone;
}

export function DamageTag({ damage }: { damage: Damage }): ReactNode {
  return (
    <Badge tone={damageTone(damage)} title={damage.message}>
      {damage.kind}
    </Badge>
  );
}

export function DamageNote({ damage }: { damage: Damage }): ReactNode {
  return (
    <p className="pane-note" role="note" aria-label="Damage" data-tone={damageTone(damage)}>
      {damage.message}
    </p>
  );
}

/** The answer to a seek by position. */
export function PositionNote({ byte, batch }: { byte: number; batch: BatchRow }): ReactNode {
  const depth = byte - batch.position;
  if (depth < 0 || depth >= batch.sizeBytes) return null;
  return (
    <p className="pane-note" role="note" aria-label="Position" data-tone="accent">
      Byte {byte} is {depth === 0 ? 'the start of' : `${countOf(depth, 'byte')} into`} this{' '}
      {batch.damage ? 'stretch' : 'batch'}.
    </p>
  );
}
