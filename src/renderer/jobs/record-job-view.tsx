import type { ReactNode } from 'react';
import type { Job, JobProgress } from '../../shared/api/jobs.ts';
import { countOf } from '../../shared/text.ts';
import { useAction } from '../api/queries.ts';
import { formatCount } from '../text/numbers.ts';
import { JobView, type JobWords } from './job-view.tsx';

interface Props<Report> {
  id: string;
  /** As `useRecordJob` gives it. */
  job: Job<Report> | undefined;
  words: JobWords;
  children: (report: Report) => ReactNode;
}

/** A job that reads or writes records, from its start to its report. */
export function RecordJobView<Report>({ id, job, words, children }: Props<Report>): ReactNode {
  const cancel = useAction('jobs.cancel');
  const progress = job?.progress ?? null;
  return (
    <JobView
      job={job ?? { state: 'running', progress }}
      words={words}
      fraction={progress?.fraction ?? null}
      status={<p>{progress ? describeProgress(progress) : 'Starting'}</p>}
      onCancel={() => cancel.mutate({ id })}
    >
      {children}
    </JobView>
  );
}

function describeProgress({ records, scannedRecords }: JobProgress): string {
  const done = countOf(records, 'record');
  return scannedRecords > records ? `${done} of ${formatCount(scannedRecords)} read` : done;
}
