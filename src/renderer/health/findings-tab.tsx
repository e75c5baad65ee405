import { CircleCheck, Stethoscope } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import type { VerifyReport } from '../../shared/api/health.ts';
import type { FolderOverview } from '../../shared/api/sources.ts';
import { describeChecked, describeCounts } from '../../shared/health-text.ts';
import { useAction } from '../api/queries.ts';
import { formatBytes, sum } from '../text/numbers.ts';
import { ActionFailure } from '../ui/action-failure.tsx';
import { Notice } from '../ui/notice.tsx';
import { FindingList } from './finding-list.tsx';
import { HealthJobView, useJob } from './job.tsx';

/** Reading more than this could disturb a running broker, so it waits to be asked for. */
const UNASKED_BYTES = 1024 ** 3;

export function FindingsTab({ folder }: { folder: FolderOverview }): ReactNode {
  const query = useJob('health.verification');
  const job = query.data;
  const check = useAction('health.verify');
  const { mutate, isIdle } = check;
  const sizeBytes = sum(folder.brokers.map((broker) => broker.sizeBytes));
  const isSmall = sizeBytes <= UNASKED_BYTES;
  useEffect(() => {
    if (job === null && isSmall && isIdle) mutate({});
  }, [job, isSmall, isIdle, mutate]);

  const button = (label: string, className: string): ReactNode => (
    <button type="button" className={className} data-tone="accent" onClick={() => mutate({})}>
      {label}
    </button>
  );
  return (
    <>
      {job && job.state !== 'running' && (
        <div className="row">
          {job.state === 'done' && (
            <p role="status">
              <strong>{describeCounts(job.report)}</strong>
              <span className="muted"> in {describeChecked(job.report.checked)}</span>
            </p>
          )}
          {button('Check again', 'button push')}
        </div>
      )}
      <HealthJobView
        task="verify"
        query={query}
        invitation={
          (!isSmall || check.isError) && (
            <Notice
              icon={Stethoscope}
              tone="accent"
              title="Check every batch and index"
              actions={button('Check', 'button solid')}
            >
              It reads all {formatBytes(sizeBytes)} and changes nothing.
            </Notice>
          )
        }
      >
        {(report) => <Report report={report} />}
      </HealthJobView>
      <ActionFailure action={check} what="start the check" />
    </>
  );
}

function Report({ report: { findings, counts } }: { report: VerifyReport }): ReactNode {
  return (
    <>
      {counts.error + counts.warning === 0 && (
        <Notice icon={CircleCheck} tone="ok" title="Nothing is wrong">
          No batch is damaged, and no index entry is wrong.
        </Notice>
      )}
      <FindingList findings={findings} />
    </>
  );
}
