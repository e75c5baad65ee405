import './write.css';
import { type ReactNode, useState } from 'react';
import type { RecordSelection } from '../../shared/api/records/records.ts';
import type { SendChoices } from '../../shared/api/records/writing.ts';
import { countOf } from '../../shared/text.ts';
import { useAction, useCall } from '../api/queries.ts';
import { useSource } from '../api/source.ts';
import { formatCount } from '../text/numbers.ts';
import { Caution } from '../ui/caution.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';
import { RemoteCaution } from '../ui/remote-caution.tsx';
import { SelectField } from '../ui/select-field.tsx';
import { originsByName } from './original-topic.ts';
import { SendRun } from './send-run.tsx';
import { amountToSend, SendSummary } from './send-summary.tsx';
import { missingTopic, TopicField } from './target-fields.tsx';
import { useSurvey } from './use-survey.ts';

const MAX_NAMED_ORIGINS = 5;

/** Each option's name, and what comes of it. */
const OPTIONS = {
  partitions: {
    'by-key': ['By key', "As Java's producer would; records without a key take turns."],
    same: ['The same number', 'The topic needs that many partitions.'],
  },
  timestamps: {
    now: ['Now', 'Each gets the time at which it is sent.'],
    kept: ['Kept', 'Retention counts from them, so old records may soon go.'],
  },
};

export function SendDialog({
  selection,
  onClose,
}: {
  selection: RecordSelection;
  onClose: () => void;
}): ReactNode {
  const [typedTopic, setTypedTopic] = useState<string | null>(null);
  const [topicProblem, setTopicProblem] = useState<string | null>(null);
  const [choices, setChoices] = useState<Omit<SendChoices, 'topic'>>({
    partitions: 'by-key',
    timestamps: 'now',
    includesUncommitted: false,
  });
  const job = useSurvey(selection);
  const start = useAction('send.start');
  // No notice about the cluster reaches a window that shows a folder.
  const targets = useCall('send.targets', {}, { isFresh: true });
  const topics = new Set(targets.data);
  const isFromFolder = useSource().folder !== null;
  const title = isFromFolder ? 'Send records to the local cluster' : 'Send records to another topic';

  const survey = job.state === 'done' ? job.report : null;
  const origins = survey?.origins ?? [];
  const byHeader = origins.find(({ topic }) => topics.has(topic))?.topic;
  const likely = isFromFolder ? selection.topics : selection.topics.flatMap(originsByName);
  const byName = likely.find((name) => topics.has(name));
  const topicText = typedTopic ?? byHeader ?? byName ?? '';
  const topic = topicText.trim();
  const total = survey ? amountToSend(survey, choices.includesUncommitted).records : 0;
  if (start.data) {
    return <SendRun id={start.data} title={title} {...{ topic, total, onClose }} onBack={start.reset} />;
  }

  function submit(): void {
    if (!topics.has(topic)) return setTopicProblem(missingTopic(topic));
    if (survey) start.mutate({ selection, ends: survey.ends, topic, ...choices });
  }

  const choice = (label: string, name: keyof typeof OPTIONS): ReactNode => {
    const options: Record<string, string[]> = OPTIONS[name];
    return (
      <SelectField<string>
        label={label}
        hint={options[choices[name]]?.[1]}
        value={choices[name]}
        options={Object.entries(options).map(([value, [optionName = value]]) => [value, optionName])}
        onChange={(value) => setChoices({ ...choices, [name]: value })}
      />
    );
  };
  const suggestedBy =
    topic === byHeader ? "the records' dead-letter headers" : topic === byName && 'the name of this topic';
  const named = origins
    .slice(0, MAX_NAMED_ORIGINS)
    .map((origin) => `${origin.topic} (${formatCount(origin.records)})`);
  return (
    <FormDialog
      title={title}
      submitLabel={total > 0 ? `Send ${countOf(total, 'record')}` : null}
      isBusy={start.isPending}
      problem={(start.error ?? targets.error)?.message}
      outcome={survey && total === 0 && 'There is nothing to send.'}
      onSubmit={submit}
      onClose={onClose}
    >
      <RemoteCaution />
      <TopicField
        topics={targets.data ?? []}
        text={topicText}
        hint={suggestedBy ? `Suggested by ${suggestedBy}.` : undefined}
        problem={topicProblem}
        onChange={(text) => {
          setTypedTopic(text);
          setTopicProblem(null);
        }}
      />
      <div className="field-pair">
        {choice('Partition', 'partitions')}
        {choice('Timestamps', 'timestamps')}
      </div>
      <SendSummary
        selection={selection}
        job={job}
        includesUncommitted={choices.includesUncommitted}
        onIncludeUncommitted={(includesUncommitted) => setChoices({ ...choices, includesUncommitted })}
      />
      {origins.length > 1 && (
        <Caution>
          Their headers name {origins.length} original topics: {named.join(', ')}
          {origins.length > named.length && ' and more'}. Filter by that header to send each back to its own.
        </Caution>
      )}
      {!isFromFolder && selection.topics.includes(topic) && (
        <Caution>They come from {topic}, so it will hold them twice.</Caution>
      )}
    </FormDialog>
  );
}
