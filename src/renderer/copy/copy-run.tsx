import { CircleCheck, TriangleAlert } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import type { KnownConnection } from '../../shared/api/connections.ts';
import type { CopyProgress, CopyStatus } from '../../shared/api/copy.ts';
import type { Job } from '../../shared/api/jobs.ts';
import { describeVerdict, isWhole, STAGE_NAMES } from '../../shared/copy-text.ts';
import { countOf } from '../../shared/text.ts';
import { useAction } from '../api/queries.ts';
import { JobView } from '../jobs/job-view.tsx';
import { useRecordJob } from '../jobs/use-job.ts';
import { hrefOf, topicNamed } from '../navigation/place.ts';
import { Caution } from '../ui/caution.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';
import { Notice } from '../ui/notice.tsx';
import { refreshUnfinished, useCopyAction, useUnfinished } from './copy-calls.ts';
import { Remarks } from './plan-view.tsx';
import { VerifiedCounts, WhereItStopped } from './status-table.tsx';

interface Props {
  /** The ids of its first job, and of the copy. */
  job: string;
  copy: string;
  title: string;
  connection: KnownConnection;
  onBack: () => void;
  onClose: () => void;
}

/** A copy from its start to its report, through any number of stops. */
export function CopyRun({ job: first, copy, title, connection, onBack, onClose }: Props): ReactNode {
  const resume = useCopyAction('copies.resume');
  const cancel = useAction('jobs.cancel');
  const id = resume.data ?? first;
  const job = useRecordJob<CopyStatus>(id);
  const state = resume.isPending ? 'running' : (job?.state ?? 'running');
  const isStopped = state === 'failed' || state === 'cancelled';
  useEffect(() => void refreshUnfinished(), [state]);
  const status = useUnfinished().copies.find((each) => each.id === copy)?.status;
  return (
    <FormDialog
      title={title}
      isWide
      isBusy={resume.isPending}
      submitLabel={isStopped ? (status ? 'Resume' : 'Back') : null}
      closeLabel="Close"
      problem={resume.error?.message}
      outcome={
        state === 'running'
          ? 'It goes on if you close this.'
          : isStopped && status && 'You can also resume it later, from Topics.'
      }
      onSubmit={() => (status ? resume.mutate({ id: copy, connection: connection.id }) : onBack())}
      onClose={onClose}
    >
      {state === 'running' && (
        <CopyProgressView job={job} stage="copying" onCancel={() => cancel.mutate({ id })} />
      )}
      {job?.state === 'done' && (
        <Report
          status={job.report}
          actions={<TargetLink status={job.report} connection={connection.id} onFollow={onClose} />}
        />
      )}
      {isStopped && (
        <div role="alert">
          <Caution tone={job?.state === 'failed' ? 'danger' : 'warning'}>
            {job?.state === 'failed' ? job.error.message : 'The copy was cancelled.'}
          </Caution>
        </div>
      )}
      {isStopped && status && <WhereItStopped status={status} />}
    </FormDialog>
  );
}

/** `stage` stands in until the job has told its own. */
export function CopyProgressView(props: {
  job: Job<unknown> | undefined;
  stage: CopyProgress['stage'];
  onCancel: () => void;
}): ReactNode {
  const progress = (props.job?.progress ?? null) as CopyProgress | null;
  const stage = progress?.stage ?? props.stage;
  return (
    <JobView
      job={{ state: 'running', progress }}
      words={{ doing: STAGE_NAMES[stage], noun: 'copy', cancelled: null }}
      fraction={stage === 'verifying' ? null : (progress?.fraction ?? null)}
      status={
        <>
          <p>
            {progress
              ? `${countOf(progress.records, 'record')} so far, now in ${progress.topic}`
              : 'Starting'}
          </p>
          {progress?.setback && <Caution>Waiting: {progress.setback}</Caution>}
        </>
      }
      onCancel={props.onCancel}
    >
      {() => null}
    </JobView>
  );
}

function TargetLink(props: { status: CopyStatus; connection: string; onFollow: () => void }): ReactNode {
  const { direction, topics } = props.status;
  const only = topics.length === 1 ? topics[0]?.target : undefined;
  const href = hrefOf(
    only ? topicNamed(only) : { screen: 'topics' },
    direction === 'push' ? props.connection : null,
  );
  return (
    <a className="button" href={href} onClick={props.onFollow}>
      {only ? 'Open the copy' : 'Show the copies'}
    </a>
  );
}

export function Report({ status, actions }: { status: CopyStatus; actions?: ReactNode }): ReactNode {
  const look = isWhole(status)
    ? ({ icon: CircleCheck, tone: 'ok' } as const)
    : ({ icon: TriangleAlert, tone: 'danger' } as const);
  return (
    <>
      <Notice {...look} title={describeVerdict(status)} actions={actions} />
      <VerifiedCounts status={status} />
      {status.topics
        .filter(({ changes, warnings }) => changes.length + warnings.length > 0)
        .map((topic) => (
          <section key={topic.target} className="copy-card">
            <h3>{topic.target}</h3>
            <Remarks {...topic} />
          </section>
        ))}
    </>
  );
}
