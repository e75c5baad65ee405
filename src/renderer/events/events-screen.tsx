import { type ReactNode, useState } from 'react';
import { ChoiceMenu } from '../ui/choice-menu.tsx';
import { Timeline } from './timeline.tsx';

const KINDS = {
  all: 'All events',
  broker: 'Brokers and faults',
  election: 'Elections',
  isr: 'ISR changes',
  truncation: 'Truncations',
  move: 'Moves',
  group: 'Groups and rebalances',
  transaction: 'Transactions',
  cleanup: 'Retention and compaction',
};

export function EventsScreen(): ReactNode {
  const [kind, setKind] = useState<keyof typeof KINDS>('all');
  return (
    <div className="screen fill">
      <div className="screen-title row">
        <h1>Events</h1>
        <p className="muted truncate">What has happened since the cluster started, newest first.</p>
        <span className="push" />
        <ChoiceMenu label="Show" choices={KINDS} value={kind} onChange={setKind} />
      </div>
      <div className="pane">
        <Timeline kind={kind === 'all' ? undefined : kind} />
      </div>
    </div>
  );
}
