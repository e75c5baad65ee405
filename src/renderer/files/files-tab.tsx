import './files.css';
import type { ReactNode } from 'react';
import type { TopicSummary } from '../../shared/api/cluster.ts';
import { countOf } from '../../shared/text.ts';
import { useCall } from '../api/queries.ts';
import { filesOf, type FilesPlace, hrefOf } from '../navigation/place.ts';
import { replicaOn } from '../replicas/replica-role.ts';
import { usePartition } from '../replicas/use-partition.ts';
import { Caution } from '../ui/caution.tsx';
import { Loaded, Loading } from '../ui/notice.tsx';
import { Missing } from './missing.tsx';
import { ReplicaView } from './replica-view.tsx';
import { brokerOf } from './replica.ts';

/** Finds the replica that a place means, or says why there is none. */
export function FilesTab({ topic, place }: { topic: TopicSummary; place: FilesPlace }): ReactNode {
  const { partition } = place;
  const page = usePartition(topic.name, partition);
  const summary = page.data?.[0];
  const held = summary && replicaOn(summary, brokerOf(place, summary));
  const replica = held ? { topic: topic.name, partition, broker: held.broker } : null;
  const files = useCall('files.list', replica);

  if (partition >= topic.partitionCount) {
    return (
      <Missing title={`There is no partition ${partition}`} place={filesOf(topic.name)}>
        The topic has {countOf(topic.partitionCount, 'partition')}, numbered from 0.
      </Missing>
    );
  }
  if (summary && !held) {
    return (
      <Missing
        title={`Broker ${place.broker} holds no replica of this partition`}
        place={filesOf(topic.name, partition)}
      >
        It may have been moved to another broker.
      </Missing>
    );
  }
  if (!summary || !held || !replica) {
    return (
      <Loaded query={page} what="the partition">
        {() => <Loading />}
      </Loaded>
    );
  }
  return (
    <Loaded query={files} what="the partition's files">
      {(list) => (
        <>
          {!held.online && (
            <Caution>
              <a className="broker-link" href={hrefOf({ screen: 'broker', broker: held.broker })}>
                Broker {held.broker}
              </a>{' '}
              is down. These are its files as it left them
              {held.lag !== null && held.lag > 0n && `, ${countOf(held.lag, 'record')} behind`}.
            </Caution>
          )}
          <ReplicaView
            key={list.directory}
            place={place}
            replica={replica}
            files={list}
            highWatermark={held.online ? list.highWatermark : null}
          />
        </>
      )}
    </Loaded>
  );
}
