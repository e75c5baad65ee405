import type { CSSProperties, ReactNode } from 'react';
import type { BrokerSummary } from '../../shared/api/cluster.ts';
import { countOf } from '../../shared/text.ts';
import { hrefOf } from '../navigation/place.ts';
import { formatBytes, formatCount } from '../text/numbers.ts';
import { addressOf, BROKER_STATES } from './broker-state.tsx';

/** Many brokers at a glance, by rack. Each bar is a broker's share of the fullest one's data, or of its replicas. */
export function BrokerTiles({ brokers }: { brokers: BrokerSummary[] }): ReactNode {
  const hasSizes = brokers.some(({ sizeBytes }) => sizeBytes !== null);
  const loadOf = (broker: BrokerSummary): number =>
    hasSizes ? (broker.sizeBytes ?? 0) : broker.replicaCount;
  const peak = Math.max(1, ...brokers.map(loadOf));
  const racks = [...new Set(brokers.map(({ rack }) => rack))];
  // Those without a rack come first: an offline broker does not tell its own.
  racks.sort((a, b) => (a ?? '').localeCompare(b ?? ''));
  return (
    <section className="broker-racks" aria-label="Brokers">
      {racks.map((rack) => (
        <div key={rack} role="group" aria-label={rack ?? undefined}>
          {racks.length > 1 && (
            <span className="muted truncate" title={rack ?? undefined}>
              {rack ?? 'Rack unknown'}
            </span>
          )}
          <div className="broker-tiles">
            {brokers
              .filter((broker) => broker.rack === rack)
              .map((broker) => (
                <Tile key={broker.id} broker={broker} load={loadOf(broker) / peak} />
              ))}
          </div>
        </div>
      ))}
    </section>
  );
}

function Tile({ broker, load }: { broker: BrokerSummary; load: number }): ReactNode {
  const { id, state, leaderCount, replicaCount, sizeBytes } = broker;
  const { tone, icon: Icon } = BROKER_STATES[state];
  const facts = [
    state,
    addressOf(broker),
    `leads ${formatCount(leaderCount)} of ${countOf(replicaCount, 'replica')}`,
    sizeBytes !== null && formatBytes(sizeBytes),
  ];
  const label = `Broker ${id}: ${facts.filter(Boolean).join(', ')}`;
  return (
    <a
      className="broker-tile row"
      href={hrefOf({ screen: 'broker', broker: id })}
      aria-label={label}
      title={label}
      data-tone={state === 'up' ? undefined : tone}
      style={{ '--load': `${load * 100}%` } as CSSProperties}
    >
      {state !== 'up' && <Icon />}
      <code className="truncate">{id}</code>
      {state === 'up' && sizeBytes !== null && <small className="muted push">{formatBytes(sizeBytes)}</small>}
    </a>
  );
}
