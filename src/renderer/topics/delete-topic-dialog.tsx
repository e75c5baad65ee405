import type { ReactNode } from 'react';
import type { TopicSummary } from '../../shared/api/cluster.ts';
import { countOf } from '../../shared/text.ts';
import { isInternalTopic } from '../../shared/topic-name.ts';
import { useAction } from '../api/queries.ts';
import { useSource } from '../api/source.ts';
import { useCount } from '../counts/use-count.ts';
import { go } from '../navigation/router.ts';
import { formatBytes } from '../text/numbers.ts';
import { Caution } from '../ui/caution.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';
import { RemoteCaution } from '../ui/remote-caution.tsx';
import { INTERNAL_TOPICS } from './internal-topics.ts';

export function DeleteTopicDialog({
  topic,
  onClose,
}: {
  topic: TopicSummary;
  onClose: () => void;
}): ReactNode {
  const { connection } = useSource();
  const remove = useAction('topics.delete', () => go({ screen: 'topics' }, { replace: true }));
  return (
    <FormDialog
      title={`Delete ${topic.name}${connection ? ` from ${connection.name}` : ''}?`}
      submitLabel="Delete topic"
      isDestructive
      isBusy={remove.isPending}
      problem={remove.error?.message}
      onSubmit={() => remove.mutate({ topic: topic.name })}
      onClose={onClose}
    >
      <RemoteCaution tone="danger" />
      <p>
        This removes <strong>{connection ? recordsAtMost(topic) : <CountedRecords topic={topic} />}</strong>{' '}
        in <strong>{countOf(topic.partitionCount, 'partition')}</strong>,{' '}
        {topic.sizeBytes !== null && `${formatBytes(topic.sizeBytes)} of log files, `}and the topic's
        settings. It cannot be undone.
      </p>
      {isInternalTopic(topic.name) && <Caution tone="danger">{INTERNAL_TOPICS[topic.name].loss}</Caution>}
      <p className="muted">A client that still uses the topic may create it again, empty.</p>
    </FormDialog>
  );
}

function recordsAtMost({ offsetCount }: TopicSummary): string {
  return offsetCount === null ? 'every record' : `up to ${countOf(offsetCount, 'record')}`;
}

function CountedRecords({ topic }: { topic: TopicSummary }): ReactNode {
  const counts = useCount('counts.offsets', { topic: topic.name }).counted?.counts;
  // Those that are only waiting to become readable go too.
  return counts
    ? countOf(counts.readable + counts.heldBack + counts.open + counts.unreplicated, 'record')
    : recordsAtMost(topic);
}
