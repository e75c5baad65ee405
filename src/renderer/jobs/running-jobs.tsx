import { useQuery } from '@tanstack/react-query';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunningJob } from '../../shared/api/jobs.ts';
import { countOf } from '../../shared/text.ts';
import { question, useAction } from '../api/queries.ts';
import { PROGRESS_INTERVAL_MS } from './use-job.ts';
import './jobs.css';

/** The jobs that go on after their dialog has closed, for the status bar. */
export function RunningJobs(): ReactNode {
  const { data: jobs } = useQuery({
    ...question('jobs.running', {}),
    refetchInterval: ({ state }) => (!state.error && state.data?.length ? PROGRESS_INTERVAL_MS : false),
  });
  if (!jobs?.length) return null;
  return (
    <ul className="running-jobs row" aria-label="Running jobs">
      {jobs.map((job) => (
        <Entry key={job.id} job={job} />
      ))}
    </ul>
  );
}

function Entry({ job: { id, title, progress } }: { job: RunningJob }): ReactNode {
  const cancel = useAction('jobs.cancel');
  return (
    <li className="row">
      <span className="truncate" title={title}>
        {title}
        {progress && `: ${countOf(progress.records, 'record')}`}
      </span>
      <progress aria-label={title} value={progress?.fraction ?? undefined} />
      <button
        type="button"
        className="button quiet"
        aria-label={`Stop: ${title}`}
        title="Stop"
        onClick={() => cancel.mutate({ id })}
      >
        <X />
      </button>
    </li>
  );
}
