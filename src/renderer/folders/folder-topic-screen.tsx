import type { ReactNode } from 'react';
import type { FolderOverview, FolderTopic } from '../../shared/api/sources.ts';
import { countOf } from '../../shared/text.ts';
import { METADATA_TOPIC, OFFSETS_TOPIC } from '../../shared/topic-name.ts';
import { TopicCounts } from '../counts/topic-counts.tsx';
import { Missing } from '../files/missing.tsx';
import { PartitionPicker } from '../files/partition-picker.tsx';
import { SeekForm } from '../files/seek/seek-form.tsx';
import { ConsumersTab } from '../groups/consumers-tab.tsx';
import { NotFound } from '../navigation/not-found.tsx';
import { PlaceLink } from '../navigation/place-link.tsx';
import { PlaceTabs } from '../navigation/place-tabs.tsx';
import { filesOf, type FilesPlace, topicNamed, type TopicPlace } from '../navigation/place.ts';
import { Redirect } from '../navigation/redirect.tsx';
import { go } from '../navigation/router.ts';
import { RecordsTab } from '../records/records-tab.tsx';
import { RecordsTitle } from '../records/records-title.tsx';
import { formatBytes, orUntold } from '../text/numbers.ts';
import { InternalBadge } from '../topics/internal-badge.tsx';
import { Caution } from '../ui/caution.tsx';
import { ChoiceMenu } from '../ui/choice-menu.tsx';
import { Loading } from '../ui/notice.tsx';
import { largestReplica } from './largest-replica.ts';
import { LoadButton } from './load-button.tsx';
import { StoredFiles } from './stored-files.tsx';
import { StoredPartitionsTab } from './stored-partitions-tab.tsx';
import { useStoredPartition } from './use-stored-partition.ts';

export function FolderTopicScreen({
  folder,
  place,
}: {
  folder: FolderOverview;
  place: TopicPlace;
}): ReactNode {
  const topic = folder.topics.find(({ name }) => name === place.topic);
  if (!topic) {
    return (
      <NotFound
        title={`There is no topic named ${place.topic} here`}
        wayOut={{ label: 'Show all topics', place: { screen: 'topics' } }}
      >
        Its partitions may lie on other brokers, or have been deleted.
      </NotFound>
    );
  }
  const { name, partitionCount, sizeBytes } = topic;
  const partition = 'partition' in place ? place.partition : undefined;
  const tabs: Record<string, TopicPlace> = {
    ...(name !== METADATA_TOPIC && {
      Records: place.screen === 'records' ? place : topicNamed(name, partition),
    }),
    Files: place.screen === 'files' ? place : filesOf(name, partition),
    Partitions: { screen: 'partitions', topic: name },
    ...(folder.topics.some((other) => other.name === OFFSETS_TOPIC) && {
      Consumers: { screen: 'consumers', topic: name },
    }),
  };
  const layout = (controls: ReactNode, content: ReactNode): ReactNode => (
    <div className="screen fill">
      <div className="screen-title row">
        <h1 className="truncate" title={name}>
          {name}
        </h1>
        <InternalBadge topic={name} />
        {controls}
      </div>
      <PlaceTabs label="Topic" tabs={tabs} isCurrent={(to) => to.screen === place.screen}>
        <LoadButton topic={topic} partition={partition} hasGroups={'Consumers' in tabs} />
      </PlaceTabs>
      {content}
    </div>
  );
  if (place.screen === 'files') return <PartitionFiles {...{ folder, topic, place, layout }} />;
  if (place.screen === 'records') {
    return layout(<RecordsTitle place={place} />, <RecordsTab place={place} partitions={topic.partitions} />);
  }
  return layout(
    <>
      <p className="topic-figures muted">
        {countOf(partitionCount, 'partition')} here · {orUntold(sizeBytes, formatBytes)}
      </p>
      {name !== METADATA_TOPIC && <TopicCounts topic={name} />}
    </>,
    place.screen === 'consumers' ? (
      <ConsumersTab cluster={folder} topic={name} />
    ) : (
      <StoredPartitionsTab topic={topic} brokers={folder.brokers} />
    ),
  );
}

interface FilesProps {
  folder: FolderOverview;
  topic: FolderTopic;
  place: FilesPlace;
  layout: (controls: ReactNode, content: ReactNode) => ReactNode;
}

function PartitionFiles({ folder, topic, place, layout }: FilesProps): ReactNode {
  const { partition, seek } = place;
  const first = filesOf(topic.name, topic.partitions[0]);
  const stored = useStoredPartition(topic, topic.partitions.indexOf(partition));
  const held =
    stored &&
    (place.broker === undefined
      ? largestReplica(stored)
      : stored.replicas.find(({ broker }) => broker === place.broker));
  const names: Record<string, string> = Object.fromEntries(
    folder.brokers
      .filter(({ id }) => stored?.replicas.some(({ broker }) => broker === id))
      .map(({ id, name }) => [id, name]),
  );

  function content(): ReactNode {
    const isHere = topic.partitions.includes(partition);
    // A link to a topic names partition 0, which this broker need not hold.
    if (!isHere && partition === 0 && !seek) return <Redirect to={first} />;
    if (isHere && !stored) return <Loading />;
    if (!held) {
      return (
        <Missing title={`This ${isHere ? 'replica' : 'partition'} is not here`} place={first}>
          It may lie on a broker whose folder was not opened.
        </Missing>
      );
    }
    return (
      <>
        {held.unreadableCount > 0 && (
          <Caution>
            <PlaceLink to={{ screen: 'set-aside' }}>{countOf(held.unreadableCount, 'path')}</PlaceLink> of
            this replica could not be read.
          </Caution>
        )}
        <StoredFiles place={place} replica={{ topic: topic.name, partition, broker: held.broker }} />
      </>
    );
  }

  return layout(
    <>
      <PartitionPicker place={place} partitions={topic.partitions} />
      {held &&
        (stored.replicas.length > 1 ? (
          <ChoiceMenu
            label="Replica"
            choices={names}
            value={`${held.broker}`}
            onChange={(next) => go({ ...filesOf(topic.name, partition), broker: Number(next), seek })}
          />
        ) : (
          <span className="replica-name muted">{names[held.broker]}</span>
        ))}
      <SeekForm place={place} />
    </>,
    content(),
  );
}
