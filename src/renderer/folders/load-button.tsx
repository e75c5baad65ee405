import { useQuery } from '@tanstack/react-query';
import { ArrowDownToLine } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { LoadReport } from '../../shared/api/snapshots.ts';
import type { FolderTopic } from '../../shared/api/sources.ts';
import { describeLoaded } from '../../shared/load-text.ts';
import { countOf } from '../../shared/text.ts';
import { topicNameProblem } from '../../shared/topic-name.ts';
import { question, useAction } from '../api/queries.ts';
import { useCan } from '../api/source.ts';
import { JobView } from '../jobs/job-view.tsx';
import { PROGRESS_INTERVAL_MS } from '../jobs/use-job.ts';
import { topicNamed } from '../navigation/place.ts';
import { go } from '../navigation/router.ts';
import { nameText } from '../text/client-name.ts';
import { formatBytes } from '../text/numbers.ts';
import { Checkbox } from '../ui/checkbox.tsx';
import { DialogButton } from '../ui/dialog-button.tsx';
import { Field } from '../ui/field.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';
import { SelectField } from '../ui/select-field.tsx';

interface Props {
  topic: FolderTopic;
  /** The one that the screen shows, if any. */
  partition: number | undefined;
  hasGroups: boolean;
}

const WORDS = { doing: 'Loading', noun: 'load', cancelled: 'The cluster is as it was.' };
const MAX_LISTED = 100;

export function LoadButton(props: Props): ReactNode {
  if (!useCan('load.start') || props.topic.isInternal) return null;
  return (
    <DialogButton className="button quiet" dialog={(close) => <LoadDialog {...props} onClose={close} />}>
      <ArrowDownToLine /> Load into cluster
    </DialogButton>
  );
}

function LoadDialog({ topic, hasGroups, onClose, ...shown }: Props & { onClose: () => void }): ReactNode {
  const [name, setName] = useState(topic.name.replace(/\/$/, ''));
  const [partition, setPartition] = useState(topic.partitions.find((index) => index === shown.partition));
  const [groups, setGroups] = useState(false);
  const [replace, setReplace] = useState(false);
  const start = useAction('load.start');
  const cancel = useAction('load.cancel');
  const { data: job } = useQuery({
    ...question('load.job', { id: start.data ?? '' }),
    enabled: start.data !== undefined,
    refetchInterval: ({ state }) => (state.data?.state === 'running' ? PROGRESS_INTERVAL_MS : false),
  });
  const title = `Load ${topic.name} into the local cluster`;

  if (job && job.state !== 'failed' && job.state !== 'cancelled') {
    const { progress } = job;
    return (
      <FormDialog
        title={title}
        submitLabel={job.state === 'done' ? 'Show the topic' : null}
        closeLabel="Close"
        isBusy={false}
        onSubmit={() => go(topicNamed(name, partition), { source: null })}
        onClose={onClose}
      >
        <JobView
          job={job}
          words={WORDS}
          fraction={progress && progress.doneBytes / (progress.totalBytes || 1)}
          status={
            <p>
              {progress
                ? `${formatBytes(progress.doneBytes)} of ${formatBytes(progress.totalBytes)}`
                : '\u00a0'}
            </p>
          }
          onCancel={() => cancel.mutate({ id: start.data ?? '' })}
        >
          {(report) => <Loaded report={report} />}
        </JobView>
      </FormDialog>
    );
  }

  return (
    <FormDialog
      title={title}
      submitLabel="Load"
      isDestructive={replace}
      isBusy={start.isPending || (start.isSuccess && !job)}
      problem={job?.state === 'failed' ? job.error.message : start.error?.message}
      outcome={job?.state === 'cancelled' && `Cancelled. ${WORDS.cancelled}`}
      onSubmit={() => start.mutate({ topic: topic.name, partition, name, groups, replace })}
      onClose={onClose}
    >
      <Field label="Name in the cluster" problem={topicNameProblem(name)}>
        {(control) => <input {...control} value={name} onChange={({ target }) => setName(target.value)} />}
      </Field>
      <SelectField
        label="Partitions"
        hint="Each keeps its number, and every record its offset."
        value={partition}
        options={[
          [undefined, `All that are here (${topic.partitions.length})`],
          ...topic.partitions.map((index) => [index, `Partition ${index}`] as const),
        ]}
        onChange={setPartition}
      />
      {hasGroups && (
        <Checkbox checked={groups} onChange={setGroups}>
          Also load the offsets that groups had committed
        </Checkbox>
      )}
      <Checkbox checked={replace} onChange={setReplace}>
        Replace the records that those partitions have in the cluster, and delete groups&apos; offsets in them
      </Checkbox>
      <p className="muted">These files are only read. The local brokers restart, and clients reconnect.</p>
    </FormDialog>
  );
}

function Loaded({ report: { topic, partitions, groups } }: { report: LoadReport }): ReactNode {
  const refused = groups.filter(({ problem }) => problem !== null);
  const listed = partitions.filter(({ notes }, place) => place < MAX_LISTED || notes.length > 0);
  return (
    <>
      <p role="status">
        Loaded <strong>{countOf(partitions.length, 'partition')}</strong>
        {groups.length > 0 && `, and the offsets of ${countOf(groups.length - refused.length, 'group')}`}.
      </p>
      {listed.map((loaded) => (
        <div key={loaded.partition}>
          <p>
            <code>
              {topic}-{loaded.partition}
            </code>
            : {describeLoaded(loaded)}
          </p>
          {loaded.notes.map((note) => (
            <p key={note} className="muted">
              {note}
            </p>
          ))}
        </div>
      ))}
      {refused.map(({ group, problem }) => (
        <p key={group} className="muted">
          {nameText(group)} keeps its own offsets: {problem}
        </p>
      ))}
    </>
  );
}
