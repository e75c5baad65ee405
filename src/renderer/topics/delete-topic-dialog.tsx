import type { ReactNode } from 'react';
import type { TopicSummary } from '../../shared/api/cluster.ts';
import { isInternalTopic } from '../../shared/topic-name.ts';
import { useAction } from '../api/queries.ts';
import { go } from '../navigation/router.ts';
import { countOf, formatBytes } from '../text/numbers.ts';
import { Caution } from '../ui/caution.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';
import { INTERNAL_TOPICS } from './internal-topics.ts';

export function DeleteTopicDialog({
  topic,
  onClose,
}: {
  topic: TopicSummary;
  onClose: () => void;
}): ReactNode {
  const remove = useAction('topics.delete', () => go({ screen: 'topics' }, { replace: true }));
  return (
    <FormDialog
      title={`Delete ${topic.name}?`}
      submitLabel="Delete topic"
      isDestructive
      isBusy={remove.isPending}
      problem={remove.error?.message}
      onSubmit={() => remove.mutate({ topic: topic.name })}
      onClose={onClose}
    >
      <p>
        This removes <strong>{countOf(topic.offsetCount, 'record')}</strong> in{' '}
        <strong>{countOf(topic.partitionCount, 'partition')}</strong>, {formatBytes(topic.sizeBytes)} of log
        files, and the topic's settings. It cannot be undone.
      </p>
      {isInternalTopic(topic.name) && <Caution tone="danger">{INTERNAL_TOPICS[topic.name].loss}</Caution>}
      <p className="muted">A client that still uses the topic may create it again, empty.</p>
    </FormDialog>
  );
}
