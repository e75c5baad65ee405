import type { ReactNode } from 'react';
import { useCall } from '../api/queries.ts';
import { hrefOf } from '../navigation/place.ts';
import { EventLine } from './event-line.tsx';

export function EventsCard({ lines }: { lines: number }): ReactNode {
  const { data: events, error } = useCall('events.list', { limit: lines });
  return (
    <section className="card events-card" aria-label="Latest events">
      <div className="row">
        <h2>Events</h2>
        <a className="link push" href={hrefOf({ screen: 'events' })}>
          Timeline
        </a>
      </div>
      {error && <p role="alert">{error.message}</p>}
      {events?.length === 0 && <p className="muted">None yet. Crash a broker to see a failover.</p>}
      <div role="list">
        {events?.map((event) => (
          <div key={event.id} className="event" role="listitem" title={event.message}>
            <EventLine event={event} />
          </div>
        ))}
      </div>
    </section>
  );
}
