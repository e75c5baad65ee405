import './topics.css';
import { Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ClusterOverview } from '../../shared/api/cluster.ts';
import { countOf } from '../../shared/text.ts';
import { useCan, useSource } from '../api/source.ts';
import { ConfigTab } from '../configs/config-tab.tsx';
import { CopyTopicButton } from '../copy/copy-buttons.tsx';
import { TopicCounts } from '../counts/topic-counts.tsx';
import { FilesControls } from '../files/files-controls.tsx';
import { FilesTab } from '../files/files-tab.tsx';
import { ConsumersTab } from '../groups/consumers-tab.tsx';
import { NotFound } from '../navigation/not-found.tsx';
import { PlaceTabs } from '../navigation/place-tabs.tsx';
import { filesOf, topicNamed, type TopicPlace } from '../navigation/place.ts';
import { Redirect } from '../navigation/redirect.tsx';
import { RecordsTab } from '../records/records-tab.tsx';
import { RecordsTitle } from '../records/records-title.tsx';
import { RetentionTab } from '../retention/retention-tab.tsx';
import { formatBytes } from '../text/numbers.ts';
import { DialogButton } from '../ui/dialog-button.tsx';
import { ProduceButton } from '../write/produce-button.tsx';
import { AddPartitionsDialog } from './add-partitions-dialog.tsx';
import { DeleteTopicDialog } from './delete-topic-dialog.tsx';
import { InternalBadge } from './internal-badge.tsx';
import { PartitionsTab } from './partitions-tab.tsx';

export function TopicScreen({ cluster, place }: { cluster: ClusterOverview; place: TopicPlace }): ReactNode {
  const hasFiles = useCan('files.seek');
  const isRemote = useSource().connection !== null;
  const topic = cluster.topics.find(({ name }) => name === place.topic);
  if (!topic) {
    return (
      <NotFound
        title={`There is no topic named ${place.topic}`}
        wayOut={{ label: 'Show all topics', place: { screen: 'topics' } }}
      >
        {isRemote
          ? 'It may have been deleted, or this user may lack the Describe permission on it.'
          : 'It may have been deleted. If it is created again, it will appear here.'}
      </NotFound>
    );
  }

  const partition = 'partition' in place ? place.partition : undefined;
  if (!hasFiles && (place.screen === 'files' || place.screen === 'retention')) {
    return <Redirect to={{ screen: 'records', topic: topic.name, partition }} />;
  }
  const tabs: Record<string, TopicPlace> = {
    Records: place.screen === 'records' ? place : topicNamed(topic.name, partition),
    ...(hasFiles && { Files: place.screen === 'files' ? place : filesOf(topic.name, partition) }),
    Partitions: { screen: 'partitions', topic: topic.name },
    Consumers: { screen: 'consumers', topic: topic.name },
    ...(hasFiles && { Retention: { screen: 'retention', topic: topic.name } }),
    Config: { screen: 'config', topic: topic.name },
  };
  const produce = !topic.isInternal && (
    <ProduceButton
      isQuiet={place.screen === 'files'}
      topic={topic.name}
      partition={(partition ?? 0) < topic.partitionCount ? partition : undefined}
    />
  );
  return (
    <div key={topic.id} className="screen fill">
      <div className="screen-title row">
        <h1 className="truncate" title={topic.name}>
          {topic.name}
        </h1>
        <InternalBadge topic={topic.name} />
        {place.screen === 'files' && <FilesControls topic={topic} place={place} />}
        {place.screen === 'records' && <RecordsTitle place={place} />}
        {place.screen !== 'files' && place.screen !== 'records' && (
          <p className="topic-figures muted">
            {countOf(topic.partitionCount, 'partition')} × {countOf(topic.replicationFactor, 'replica')}
            {topic.sizeBytes !== null && ` · ${formatBytes(topic.sizeBytes)}`}
          </p>
        )}
        {place.screen !== 'files' && place.screen !== 'records' && <TopicCounts topic={topic.name} />}
        {place.screen !== 'files' && <span className="title-action row push">{produce}</span>}
      </div>
      <PlaceTabs label="Topic" tabs={tabs} isCurrent={(to) => to.screen === place.screen}>
        {place.screen === 'files' && produce}
        {!topic.isInternal && <CopyTopicButton topic={topic.name} />}
        {!topic.isInternal && (
          <DialogButton
            call="topics.addPartitions"
            className="button quiet"
            dialog={(close) => <AddPartitionsDialog cluster={cluster} topic={topic} onClose={close} />}
          >
            <Plus /> Add partitions
          </DialogButton>
        )}
        {!(isRemote && topic.isInternal) && (
          <DialogButton
            call="topics.delete"
            className="button quiet"
            dialog={(close) => <DeleteTopicDialog topic={topic} onClose={close} />}
          >
            <Trash2 /> Delete
          </DialogButton>
        )}
      </PlaceTabs>
      {place.screen === 'records' && (
        <RecordsTab place={place} partitions={[...Array(topic.partitionCount).keys()]} />
      )}
      {place.screen === 'files' && <FilesTab topic={topic} place={place} />}
      {place.screen === 'partitions' && <PartitionsTab topic={topic} brokers={cluster.brokers} />}
      {place.screen === 'consumers' && <ConsumersTab cluster={cluster} topic={topic.name} />}
      {place.screen === 'retention' && <RetentionTab topic={topic} />}
      {place.screen === 'config' && <ConfigTab resource={{ type: 'topic', name: topic.name }} />}
    </div>
  );
}
