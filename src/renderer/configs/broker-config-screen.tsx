import type { ReactNode } from 'react';
import type { BrokerSummary } from '../../shared/api/cluster.ts';
import { ALL_BROKERS } from '../../shared/api/configs.ts';
import { NotFound } from '../navigation/not-found.tsx';
import { hrefOf } from '../navigation/place.ts';
import { ConfigTab } from './config-tab.tsx';

/** Without an `id`, the defaults of all brokers. */
export function BrokerConfigScreen({ brokers, id }: { brokers: BrokerSummary[]; id?: number }): ReactNode {
  const tabs = [undefined, ...brokers.map((broker) => broker.id)];
  if (!tabs.includes(id)) {
    return (
      <NotFound
        title={`There is no broker ${id}`}
        wayOut={{ label: 'Show the settings of all brokers', place: { screen: 'broker-config' } }}
      >
        It may have been removed.
      </NotFound>
    );
  }
  return (
    <div className="screen fill">
      <div className="screen-title row">
        <h1>Broker config</h1>
        <p className="muted truncate">
          A topic's own value comes first, then its broker's, then that of all brokers.
        </p>
      </div>
      <nav className="tabs" aria-label="Broker config">
        {tabs.map((broker) => (
          <a
            key={broker ?? ALL_BROKERS}
            className="tab"
            href={hrefOf({ screen: 'broker-config', broker })}
            aria-current={broker === id && 'page'}
          >
            {broker === undefined ? 'All brokers' : `Broker ${broker}`}
          </a>
        ))}
      </nav>
      <ConfigTab resource={{ type: 'broker', name: String(id ?? ALL_BROKERS) }} />
    </div>
  );
}
