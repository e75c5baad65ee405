import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import type { CopyPlan } from '../../shared/api/copy.ts';
import { fromErrorData } from '../../shared/errors.ts';
import { countOf } from '../../shared/text.ts';
import { call } from '../api/client.ts';
import { useAction } from '../api/queries.ts';
import { useSource } from '../api/source.ts';
import { useRecordJob } from '../jobs/use-job.ts';
import { FormDialog } from '../ui/form-dialog.tsx';
import { zonePreference } from '../ui/preferences.ts';
import { useStore } from '../ui/store.ts';
import { useConnections, useCopyAction } from './copy-calls.ts';
import { CopyFields, isShownInFields } from './copy-fields.tsx';
import { type CopyForm, requestOf } from './copy-form.ts';
import { CopyProgressView, CopyRun } from './copy-run.tsx';
import { LockNote } from './lock-note.tsx';
import { PlanView } from './plan-view.tsx';

const BLANK = { as: '', amount: 'all', last: '1000', since: '', until: '', append: false } as const;

/** The choices, then the plan, then the copy. With a `topic`, it copies that one away from the source that is shown. */
export function CopyDialog({ topic, onClose }: { topic?: string; onClose: () => void }): ReactNode {
  const shown = useSource().connection;
  const connections = useConnections() ?? [];
  const [chosen, setChosen] = useState(shown?.id);
  const connection = connections.find(({ id }) => id === chosen) ?? connections[0];
  const zone = useStore(zonePreference);
  const [form, setForm] = useState<CopyForm>({
    ...BLANK,
    zone,
    direction: topic !== undefined && !shown ? 'push' : 'pull',
    topics: topic === undefined ? [] : [topic],
  });
  const plan = useMutation({
    mutationFn: async (id: string) => call('copies.plan', { connection: id, ...requestOf(form) }, null),
  });
  const job = useRecordJob<CopyPlan>(plan.data ?? null);
  const cancel = useAction('jobs.cancel');
  const start = useCopyAction('copies.start');
  if (!connection) return null;

  const what = topic ?? 'topics';
  const title =
    form.direction === 'pull' ? `Copy ${what} from ${connection.name}` : `Copy ${what} to ${connection.name}`;
  function back(): void {
    if (plan.data) cancel.mutate({ id: plan.data });
    plan.reset();
    start.reset();
  }
  function close(): void {
    back();
    onClose();
  }
  const frame = { title, isWide: true, isBusy: plan.isPending || start.isPending, onClose: close };

  if (plan.data && job?.state === 'done') {
    const { report } = job;
    if (start.data) {
      return <CopyRun job={start.data} copy={report.id} {...{ title, connection, onClose }} onBack={back} />;
    }
    const records = report.topics.reduce((sum, each) => sum + each.records, 0);
    const isLocked = report.direction === 'push' && !connection.isUnlocked;
    return (
      <FormDialog
        {...frame}
        submitLabel={isLocked ? null : `Copy ${countOf(records, 'record')}`}
        problem={start.error?.message}
        outcome="Nothing has been written yet."
        onSubmit={() => start.mutate({ plan: plan.data })}
      >
        <PlanView plan={report} onBack={back} />
        {isLocked && <LockNote connection={connection} />}
      </FormDialog>
    );
  }
  if (plan.data && job?.state !== 'failed' && job?.state !== 'cancelled') {
    return (
      <FormDialog {...frame} submitLabel={null} closeLabel="Close" onSubmit={back}>
        <CopyProgressView job={job} stage="planning" onCancel={back} />
      </FormDialog>
    );
  }

  const error = job?.state === 'failed' ? fromErrorData(job.error) : plan.error;
  function change(changes: Partial<CopyForm>): void {
    setForm({ ...form, ...changes });
    plan.reset();
  }
  return (
    <FormDialog
      {...frame}
      submitLabel="Show the plan"
      problem={isShownInFields(error, form) ? null : error?.message}
      onSubmit={() => plan.mutate(connection.id)}
    >
      <CopyFields
        {...{ form, connection, error }}
        connections={shown ? null : connections}
        isTopicFixed={topic !== undefined}
        onChange={change}
        onConnection={(id) => {
          setChosen(id);
          change(form.direction === 'pull' ? { topics: [] } : {});
        }}
      />
    </FormDialog>
  );
}
