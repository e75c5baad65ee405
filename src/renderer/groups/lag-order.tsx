import type { ReactNode } from 'react';
import { ChoiceMenu } from '../ui/choice-menu.tsx';

export function LagOrder({
  byLag,
  onChange,
}: {
  byLag: boolean;
  onChange: (byLag: boolean) => void;
}): ReactNode {
  return (
    <ChoiceMenu
      label="Order"
      choices={{ name: 'By name', lag: 'Most lag first' }}
      value={byLag ? 'lag' : 'name'}
      onChange={(order) => onChange(order === 'lag')}
    />
  );
}
