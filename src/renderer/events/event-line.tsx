import './events.css';
import { Info, OctagonAlert, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ClusterEvent } from '../../shared/api/cluster.ts';
import { formatTimeOfDay, formatZonedTime } from '../text/time.ts';
import { zonePreference } from '../ui/preferences.ts';
import { useStore } from '../ui/store.ts';

const ICONS = { info: Info, warning: TriangleAlert, danger: OctagonAlert };

export function EventLine({ event: { timeMs, severity, message } }: { event: ClusterEvent }): ReactNode {
  const zone = useStore(zonePreference);
  const timestamp = BigInt(Math.floor(timeMs));
  const [seconds, milliseconds] = formatTimeOfDay(timestamp, zone).split('.');
  const Icon = ICONS[severity];
  return (
    <>
      <time className="muted" title={formatZonedTime(timestamp, zone)}>
        {seconds}
        <span className="event-milliseconds">.{milliseconds}</span>
      </time>
      <Icon role="img" aria-label={severity} data-tone={severity === 'info' ? 'neutral' : severity} />
      <span className="event-message">{message}</span>
    </>
  );
}
