import { ChevronDown, Link, Square, Timer, Trash2, Unlink, Zap } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import type { BrokerSummary, Fault } from '../../shared/api/cluster.ts';
import { useAction } from '../api/queries.ts';
import { RemoveBrokerDialog } from '../moves/remove-broker-dialog.tsx';
import { formatCount } from '../text/numbers.ts';
import { ActionFailure } from '../ui/action-failure.tsx';
import { ActionMenu } from '../ui/action-menu.tsx';
import { LatencyDialog } from './latency-dialog.tsx';

export function FaultControls({
  brokers,
  broker,
}: {
  brokers: BrokerSummary[];
  broker: BrokerSummary;
}): ReactNode {
  const { id, state, isolated, latencyMs } = broker;
  const [dialog, setDialog] = useState<'latency' | 'remove' | null>(null);
  const close = (): void => setDialog(null);
  const action = useAction('brokers.fault');
  const cause = (fault: Fault) => (): void => action.mutate({ broker: id, fault });
  const isUp = state === 'up';
  const menuButton = useRef<HTMLButtonElement>(null);

  function start(): void {
    // The Start button is about to go, and would take the focus with it.
    menuButton.current?.focus();
    action.mutate({ broker: id, fault: 'start' });
  }

  return (
    <div className="fault-controls row push">
      {(state === 'stopped' || state === 'crashed') && (
        <button type="button" className="button solid" aria-busy={action.isPending} onClick={start}>
          Start
        </button>
      )}
      <ActionMenu
        ref={menuButton}
        label="Faults"
        className="button"
        actions={[
          isUp && {
            name: 'Stop',
            effect: 'Hands over leadership, then flushes',
            icon: Square,
            run: cause('stop'),
          },
          isUp && {
            name: 'Crash',
            effect: 'Drops connections and memory at once',
            icon: Zap,
            run: cause('crash'),
          },
          isolated
            ? { name: 'Rejoin', effect: 'Replicates with the others again', icon: Link, run: cause('rejoin') }
            : {
                name: 'Isolate',
                effect: 'Cuts replication; clients still reach it',
                icon: Unlink,
                run: cause('isolate'),
              },
          {
            name: latencyMs > 0 ? 'Change latency…' : 'Add latency…',
            effect:
              latencyMs > 0
                ? `Slowed by ${formatCount(latencyMs)} ms now`
                : 'Slows its replies and its replication',
            icon: Timer,
            run: () => setDialog('latency'),
          },
          brokers.length > 1 && {
            name: 'Remove…',
            effect: 'Takes it out of the cluster for good',
            icon: Trash2,
            run: () => setDialog('remove'),
          },
        ]}
      >
        {isUp && 'Faults'}
        <ChevronDown className="muted" />
      </ActionMenu>
      {dialog === 'latency' && <LatencyDialog broker={broker} onClose={close} />}
      {dialog === 'remove' && <RemoveBrokerDialog brokers={brokers} broker={broker} onClose={close} />}
      <ActionFailure action={action} what={`${action.variables?.fault} broker ${id}`} />
    </div>
  );
}
