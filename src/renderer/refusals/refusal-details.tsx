import { Lightbulb } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import type { ClusterOverview } from '../../shared/api/cluster.ts';
import type { RefusedRequest } from '../../shared/api/refusals.ts';
import { countOf } from '../../shared/text.ts';
import { hrefOf } from '../navigation/place.ts';
import { formatCount } from '../text/numbers.ts';
import { formatZonedTime } from '../text/time.ts';
import { Elapsed } from '../ui/elapsed.tsx';
import { zonePreference } from '../ui/preferences.ts';
import { useStore } from '../ui/store.ts';
import { ClientId, ClientText, Outcome } from './refusal-parts.tsx';

export function RefusalDetails({
  cluster,
  refusal,
}: {
  cluster: ClusterOverview;
  refusal: RefusedRequest;
}): ReactNode {
  const {
    software,
    address,
    api,
    subject,
    topic,
    partitions,
    partitionCount,
    brokers,
    count,
    firstMs,
    lastMs,
  } = refusal;
  const zone = useStore(zonePreference);
  const unnamed = partitionCount - partitions.length;
  const facts: Record<string, ReactNode> = {
    Client: <ClientId refusal={refusal} />,
    Software: software && <ClientText text={software} />,
    Address: address && <code>{address}</code>,
    Request: api,
    For: subject && <ClientText text={subject} />,
    Topic: topic && <TopicLinks cluster={cluster} topic={topic} />,
    [partitionCount > 1 ? 'Partitions' : 'Partition']:
      partitionCount > 0 && partitions.join(', ') + (unnamed > 0 ? ` and ${formatCount(unnamed)} more` : ''),
    [brokers.length > 1 ? 'Brokers' : 'Broker']: brokers.map((broker, index) => (
      <Fragment key={broker}>
        {index > 0 && ', '}
        <a className="link" href={hrefOf({ screen: 'broker', broker })} aria-label={`Broker ${broker}`}>
          {broker}
        </a>
      </Fragment>
    )),
    Refused: (
      <>
        {countOf(count, 'time')}, last <Elapsed sinceMs={lastMs} /> ago
      </>
    ),
    First: formatZonedTime(BigInt(Math.floor(firstMs)), zone),
  };
  return (
    <section className="details stack" aria-label="Refusal">
      <h2>
        <Outcome refusal={refusal} />
      </h2>
      <p>
        <ClientText text={refusal.reason} />
      </p>
      <p className="caution" data-tone="blue">
        <Lightbulb role="img" aria-label="What to change" />
        <ClientText text={refusal.advice} />
      </p>
      <dl>
        {Object.entries(facts)
          .filter(([, value]) => Boolean(value))
          .map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
      </dl>
    </section>
  );
}

function TopicLinks({ cluster, topic }: { cluster: ClusterOverview; topic: string }): ReactNode {
  if (!cluster.topics.some(({ name }) => name === topic)) return <ClientText text={topic} />;
  return (
    <>
      <a className="link" href={hrefOf({ screen: 'partitions', topic })}>
        {topic}
      </a>
      {' · '}
      <a className="link" href={hrefOf({ screen: 'config', topic })}>
        its config
      </a>
    </>
  );
}
