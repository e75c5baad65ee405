import './broker.css';
import type { ReactNode } from 'react';
import type { BrokerSummary } from '../../shared/api/cluster.ts';
import { countOf } from '../../shared/text.ts';
import { useCan } from '../api/source.ts';
import { Activity, addressOf, BROKER_STATES, FaultBadges, StateBadge } from '../brokers/broker-state.tsx';
import { TrafficPlot } from '../brokers/traffic-plot.tsx';
import { Timeline } from '../events/timeline.tsx';
import { FaultControls } from '../faults/fault-controls.tsx';
import { NotFound } from '../navigation/not-found.tsx';
import { hrefOf } from '../navigation/place.ts';
import { formatBytes } from '../text/numbers.ts';
import { Caution } from '../ui/caution.tsx';
import { CopyButton } from '../ui/copy-button.tsx';
import { Split } from '../ui/split.tsx';
import { BrokerClients } from './broker-clients.tsx';
import { BrokerPartitions } from './broker-partitions.tsx';

export function BrokerScreen({ brokers, id }: { brokers: BrokerSummary[]; id: number }): ReactNode {
  const isLocal = useCan('brokers.clients');
  const broker = brokers.find((candidate) => candidate.id === id);
  if (!broker) {
    return (
      <NotFound
        title={`There is no broker ${id}`}
        wayOut={{ label: 'Show all brokers', place: { screen: 'brokers' } }}
      >
        It may have been removed.
      </NotFound>
    );
  }

  const look = BROKER_STATES[broker.state];
  const events = (
    <>
      <h2 className="pane-header">Events</h2>
      <Timeline broker={id} />
    </>
  );
  return (
    <div className="screen fill">
      <div className="screen-title row">
        <h1>Broker {id}</h1>
        <StateBadge broker={broker} />
        <FaultBadges broker={broker} />
        <p className="muted truncate">
          <Activity broker={broker} />
        </p>
        {broker.state !== 'offline' && (
          <a className="link broker-config-link" href={hrefOf({ screen: 'broker-config', broker: id })}>
            Config
          </a>
        )}
        {isLocal && <FaultControls brokers={brokers} broker={broker} />}
      </div>
      {'title' in look && <Caution>{look.title}</Caution>}
      <Facts broker={broker} />
      {isLocal ? (
        <>
          <Split
            id="broker-panes"
            panes={[
              {
                name: 'partitions',
                percent: 55,
                minWidth: 400,
                content: <BrokerPartitions broker={broker} />,
              },
              { name: 'events', percent: 45, minWidth: 240, content: events },
            ]}
          />
          <div className="pane broker-clients">
            <BrokerClients broker={broker} />
          </div>
        </>
      ) : (
        <div className="pane">
          <BrokerPartitions broker={broker} />
        </div>
      )}
    </div>
  );
}

function Facts({ broker }: { broker: BrokerSummary }): ReactNode {
  const { rack, logDir, replicaCount, sizeBytes, recordsPerSecond } = broker;
  const peak = Math.max(...(recordsPerSecond ?? []));
  const copyable = { Address: addressOf(broker), Rack: rack, 'Log directory': logDir };
  return (
    <div className="broker-facts">
      <dl className="card">
        {Object.entries(copyable).map(
          ([name, text]) =>
            text !== null && (
              <div key={name} className="row">
                <dt className="muted">{name}</dt>
                <dd className="row">
                  <code className="truncate" title={text}>
                    {text}
                  </code>
                  <CopyButton className="button quiet" text={text} label={`Copy the ${name.toLowerCase()}`} />
                </dd>
              </div>
            ),
        )}
        <div className="row">
          <dt className="muted">Holds</dt>
          <dd>
            {countOf(replicaCount, 'replica')}
            {sizeBytes !== null && `, ${formatBytes(sizeBytes)}`}
          </dd>
        </div>
      </dl>
      {recordsPerSecond && (
        <section className="card" aria-label="Traffic">
          <div className="row">
            <h2>Produced in the last minute</h2>
            <span className="muted truncate push">peak {countOf(peak, 'rec/s', 'rec/s')}</span>
          </div>
          <TrafficPlot rates={recordsPerSecond} peak={peak} />
        </section>
      )}
    </div>
  );
}
