import { useQuery } from '@tanstack/react-query';
import { CircleSlash, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Result } from '../../shared/api/calls.ts';
import type { HealthJob, HealthTask } from '../../shared/api/health.ts';
import { question, useAction } from '../api/queries.ts';
import { formatBytes } from '../text/numbers.ts';
import { Notice } from '../ui/notice.tsx';

const PROGRESS_INTERVAL_MS = 250;

/** Null if there has been none, and undefined until main has said. */
export function useJob<Name extends 'health.verification' | 'health.comparison' | 'health.rescued'>(
  name: Name,
): Result<Name> | undefined {
  return useQuery({
    ...question(name, {} as never),
    refetchInterval: ({ state }) => (state.data?.state === 'running' ? PROGRESS_INTERVAL_MS : false),
  }).data;
}

const WORDS: Record<HealthTask, { doing: string; noun: string; cancelled: string }> = {
  verify: { doing: 'Checking', noun: 'check', cancelled: 'Nothing was changed.' },
  compare: { doing: 'Comparing', noun: 'comparison', cancelled: 'Nothing was changed.' },
  rescue: { doing: 'Rescuing', noun: 'rescue', cancelled: 'What it had written was removed.' },
};

interface Props<Report> {
  task: HealthTask;
  job: HealthJob<Report>;
  children: (report: Report) => ReactNode;
}

/** A job's progress, its failure or its report. */
export function JobView<Report>({ task, job, children }: Props<Report>): ReactNode {
  const cancel = useAction('health.cancel');
  const { doing, noun, cancelled } = WORDS[task];
  if (job.state === 'done') return <div className="health-report stack">{children(job.report)}</div>;
  if (job.state === 'cancelled') {
    return (
      <Notice icon={CircleSlash} title={`The ${noun} was cancelled`}>
        {cancelled}
      </Notice>
    );
  }
  if (job.state === 'failed') {
    return (
      <Notice icon={TriangleAlert} tone="danger" title={`The ${noun} could not be done`}>
        {job.error.message}
      </Notice>
    );
  }
  const { progress } = job;
  return (
    <div className="notice health-progress">
      <h2>{doing}…</h2>
      <progress aria-label={doing} value={progress?.doneBytes} max={progress?.totalBytes || 1} />
      <p>
        {progress
          ? `${formatBytes(progress.doneBytes)} of ${formatBytes(progress.totalBytes)}`
          : 'Listing the files'}
      </p>
      <p className="mono truncate">{progress?.file ?? '\u00a0'}</p>
      <div className="row">
        <button type="button" className="button" onClick={() => cancel.mutate({ task })}>
          Cancel
        </button>
      </div>
    </div>
  );
}
