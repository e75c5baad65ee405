import { Circle } from 'lucide-react';
import type { ReactNode } from 'react';
import type { BrokerSummary, ClusterOverview } from '../../shared/api/cluster.ts';
import { countOf, formatBytes, formatCount, sum } from '../text/numbers.ts';
import { Badge } from '../ui/badge.tsx';

const MAX_ROOMY_CARDS = 4;

export function BrokerCards({ cluster }: { cluster: ClusterOverview }): ReactNode {
  const { brokers, topics } = cluster;
  // One scale for all plots, so that a busy broker stands out.
  const peak = Math.max(1, ...brokers.flatMap((broker) => broker.recordsPerSecond));
  const figures = {
    Topics: formatCount(topics.length),
    Partitions: formatCount(sum(topics.map((topic) => topic.partitionCount))),
    Records: formatCount(topics.reduce((total, topic) => total + topic.offsetCount, 0n)),
  };
  return (
    <div className="broker-cards" data-compact={brokers.length > MAX_ROOMY_CARDS}>
      <section className="card cluster-card" aria-label="Cluster totals">
        <h2>Cluster</h2>
        <dl>
          {Object.entries(figures).map(([name, figure]) => (
            <div key={name} className="row">
              <dt className="muted">{name}</dt>
              <dd className="push">{figure}</dd>
            </div>
          ))}
        </dl>
      </section>
      {brokers.map((broker) => (
        <BrokerCard key={broker.id} broker={broker} peak={peak} />
      ))}
    </div>
  );
}

function BrokerCard({ broker, peak }: { broker: BrokerSummary; peak: number }): ReactNode {
  const rates = broker.recordsPerSecond;
  const points = rates.map((rate, second) => `${second},${1 - rate / peak}`).join(' ');
  const lastSecond = Math.max(1, rates.length - 1);
  const traffic = `Records produced in the last minute: at most ${countOf(Math.max(0, ...rates), 'record')} a second`;
  return (
    <section className="card broker-card" aria-label={`Broker ${broker.id}`}>
      <div className="row">
        <h2 title={broker.logDir}>Broker {broker.id}</h2>
        <code className="muted">:{broker.port}</code>
        <span className="broker-extra push row">
          <Badge tone="ok" icon={Circle}>
            Up
          </Badge>
        </span>
      </div>
      <svg className="traffic" role="img" viewBox={`0 0 ${lastSecond} 1`} preserveAspectRatio="none">
        <title>{traffic}</title>
        <polygon points={`0,1 ${points} ${lastSecond},1`} />
        <polyline points={points} />
      </svg>
      <p className="row muted">
        <span className="truncate">
          leads {formatCount(broker.leaderCount)} · {formatCount(rates.at(-1) ?? 0)} rec/s
        </span>
        <span className="broker-extra push">{formatBytes(broker.sizeBytes)}</span>
      </p>
    </section>
  );
}
