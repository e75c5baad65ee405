import '../replicas/replicas.css';
import type { ReactNode } from 'react';
import type { BrokerSummary } from '../../shared/api/cluster.ts';
import { placeReplicas } from '../../shared/placement.ts';
import { formatCount } from '../text/numbers.ts';
import { brokerModulo } from '../text/placement.ts';

const MAX_SHOWN = 8;

interface Props {
  brokers: BrokerSummary[];
  replicationFactor: number;
  /** The new partitions are `[first, end)`. */
  first: number;
  end: number;
}

export function PlacementPreview({ brokers, replicationFactor, first, end }: Props): ReactNode {
  const ids = brokers.map((broker) => broker.id);
  const placements = Array.from({ length: Math.max(0, end - first) }, (_, index) => ({
    partition: first + index,
    replicas: placeReplicas(first + index, replicationFactor, ids),
  }));
  // The more brokers, the narrower their columns.
  const maxShown = ids.length > 4 ? 2 : MAX_SHOWN;
  return (
    <figure className="field" aria-label="Placement preview">
      <div className="preview">
        {ids.map((id) => {
          const held = placements.filter(({ replicas }) => replicas.includes(id));
          return (
            <div key={id} role="group" aria-label={`Broker ${id}`}>
              <span className="muted truncate">Broker {id}</span>
              {held.slice(0, maxShown).map(({ partition, replicas }) => (
                <code
                  key={partition}
                  className="replica-chip"
                  data-role={replicas[0] === id ? 'leader' : 'follower'}
                >
                  {partition}
                </code>
              ))}
              {held.length > maxShown && (
                <small className="muted">+{formatCount(held.length - maxShown)}</small>
              )}
            </div>
          );
        })}
      </div>
      <figcaption className="field-note">
        Partition i {replicationFactor > 1 ? 'is led by' : 'goes to'} {brokerModulo('i', brokers)}
        {replicationFactor > 1 && ' (filled); its followers sit on the next brokers (outlined)'}.
      </figcaption>
    </figure>
  );
}
