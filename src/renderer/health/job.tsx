import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Result } from '../../shared/api/calls.ts';
import type { HealthJob, HealthTask } from '../../shared/api/health.ts';
import { question, useAction } from '../api/queries.ts';
import { JobView, type JobWords } from '../jobs/job-view.tsx';
import { PROGRESS_INTERVAL_MS } from '../jobs/use-job.ts';
import { formatBytes } from '../text/numbers.ts';
import { Loaded } from '../ui/notice.tsx';

/** The answer is null if there has been none. */
export function useJob<Name extends 'health.verification' | 'health.comparison' | 'health.rescued'>(
  name: Name,
): UseQueryResult<Result<Name>> {
  return useQuery({
    ...question(name, {} as never),
    refetchInterval: ({ state }) => (state.data?.state === 'running' ? PROGRESS_INTERVAL_MS : false),
  });
}

const WORDS: Record<HealthTask, JobWords> = {
  verify: { doing: 'Checking', noun: 'check', cancelled: 'Nothing was changed.' },
  compare: { doing: 'Comparing', noun: 'comparison', cancelled: 'Nothing was changed.' },
  rescue: { doing: 'Rescuing', noun: 'rescue', cancelled: 'What it had written was removed.' },
};

interface Props<Report> {
  task: HealthTask;
  query: UseQueryResult<HealthJob<Report> | null>;
  /** Shown until there has been a job. */
  invitation: ReactNode;
  children: (report: Report) => ReactNode;
}

/** A job's progress, its failure or its report. */
export function HealthJobView<Report>({ query, invitation, ...view }: Props<Report>): ReactNode {
  return (
    <Loaded query={query} what={`the last ${WORDS[view.task].noun}`}>
      {(job) => (job ? <StartedJob {...view} job={job} /> : invitation)}
    </Loaded>
  );
}

type StartedProps<Report> = Pick<Props<Report>, 'task' | 'children'> & { job: HealthJob<Report> };

function StartedJob<Report>({ task, job, children }: StartedProps<Report>): ReactNode {
  const cancel = useAction('health.cancel');
  const progress = job.state === 'running' ? job.progress : null;
  return (
    <JobView
      job={{ ...job, progress }}
      words={WORDS[task]}
      fraction={progress && progress.doneBytes / (progress.totalBytes || 1)}
      status={
        <>
          <p>
            {progress
              ? `${formatBytes(progress.doneBytes)} of ${formatBytes(progress.totalBytes)}`
              : 'Listing the files'}
          </p>
          <p className="mono truncate">{progress?.file ?? '\u00a0'}</p>
        </>
      }
      onCancel={() => cancel.mutate({ task })}
    >
      {(report) => <div className="health-report stack">{children(report)}</div>}
    </JobView>
  );
}
