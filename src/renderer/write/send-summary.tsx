import type { ReactNode } from 'react';
import type { Job } from '../../shared/api/jobs.ts';
import type { RecordSelection } from '../../shared/api/records/records.ts';
import type { Amount, SendSurvey } from '../../shared/api/records/writing.ts';
import { countOf } from '../../shared/text.ts';
import { formatBytes, formatCount } from '../text/numbers.ts';
import { Caution } from '../ui/caution.tsx';
import { Checkbox } from '../ui/checkbox.tsx';

interface Props {
  selection: RecordSelection;
  job: Job<SendSurvey>;
  includesUncommitted: boolean;
  onIncludeUncommitted: (includes: boolean) => void;
}

export function amountToSend({ sendable, uncommitted }: SendSurvey, includesUncommitted: boolean): Amount {
  if (!includesUncommitted) return sendable;
  return {
    records: sendable.records + uncommitted.records,
    sizeBytes: sendable.sizeBytes + uncommitted.sizeBytes,
  };
}

/** What will go, and what will not. */
export function SendSummary({ selection, job, includesUncommitted, onIncludeUncommitted }: Props): ReactNode {
  if (job.state === 'failed') return <Caution tone="danger">{job.error.message}</Caution>;
  if (job.state !== 'done') {
    return (
      <div className="send-summary job-progress">
        <p>Counting the records… {job.progress && formatCount(job.progress.records)}</p>
        <progress aria-label="Counting" value={job.progress?.fraction ?? undefined} />
      </div>
    );
  }
  const { uncommitted, pickedUncommitted, markers, tombstones, notes } = job.report;
  const { records, sizeBytes } = amountToSend(job.report, includesUncommitted);
  return (
    <>
      <div className="send-summary" role="group" aria-label="What will be sent">
        <p>
          <strong>
            {countOf(records, 'record')}, {formatBytes(sizeBytes)}
          </strong>
          : <Scope selection={selection} />
        </p>
        <p className="muted">
          Keys, values and headers are copied byte for byte, and the originals stay.
          {tombstones > 0 && ` ${countOf(tombstones, 'is a tombstone', 'are tombstones')}.`}
          {markers > 0 &&
            ` ${countOf(markers, 'transaction marker is', 'transaction markers are')} left out.`}
        </p>
        {uncommitted.records > 0 && (
          <Checkbox checked={includesUncommitted} onChange={onIncludeUncommitted}>
            Also send {countOf(uncommitted.records, 'record that is', 'records that are')} aborted, open or
            not yet replicated
          </Checkbox>
        )}
      </div>
      {pickedUncommitted > 0 && (
        <Caution>
          {countOf(pickedUncommitted, 'of them is', 'of them are')} aborted, open or not yet replicated. A
          copy is an ordinary record, which every consumer gets.
        </Caution>
      )}
      {notes.map((note) => (
        <Caution key={note}>{note}</Caution>
      ))}
    </>
  );
}

function Scope({
  selection: { topics, partition, filter, latestOnly, picked },
}: Pick<Props, 'selection'>): ReactNode {
  const source = topics.length === 1 ? topics.join() : countOf(topics.length, 'topic');
  if (picked) return `those picked in ${source}.`;
  return (
    <>
      {latestOnly ? "each key's latest in" : 'all of'}{' '}
      {partition !== undefined && `partition ${partition} of `}
      {source}
      {filter && (
        <>
          {' '}
          that match <code className="mono">{filter}</code>
        </>
      )}
      .
    </>
  );
}
