import { CircleCheck, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TrafficProgress, TrafficReport } from '../../shared/api/records/writing.ts';
import { countOf } from '../../shared/text.ts';
import { useAction } from '../api/queries.ts';
import { useRecordJob } from '../jobs/use-job.ts';
import { formatCount } from '../text/numbers.ts';
import { FormDialog } from '../ui/form-dialog.tsx';
import { Notice } from '../ui/notice.tsx';
import { describeWritten } from './write-count.ts';

interface Props {
  id: string;
  title: string;
  wantedPerSecond: number;
  onBack: () => void;
  onClose: () => void;
}

function formatRate(perSecond: number): string {
  return formatCount(perSecond < 10 ? Number(perSecond.toPrecision(2)) : Math.round(perSecond));
}

/** Stopping is how traffic usually ends, so it is not shown as a cancellation. */
export function TrafficRun({ id, title, wantedPerSecond, onBack, onClose }: Props): ReactNode {
  const job = useRecordJob<TrafficReport>(id);
  const stop = useAction('jobs.cancel');
  const isRunning = !job || job.state === 'running';
  const { records = 0, recordsPerSecond, fraction } = (job?.progress ?? {}) as Partial<TrafficProgress>;
  return (
    <FormDialog
      title={title}
      submitLabel={isRunning ? 'Stop' : 'Back to the template'}
      closeLabel="Close"
      isBusy={stop.isPending}
      outcome={isRunning && 'It goes on in the status bar if you close this.'}
      onSubmit={() => (isRunning ? stop.mutate({ id }) : onBack())}
      onClose={onClose}
    >
      {isRunning && (
        <div className="notice job-progress">
          <h2>{countOf(records, 'record')} written</h2>
          <progress aria-label="Generating" value={fraction ?? undefined} />
          <p>
            {recordsPerSecond
              ? `${formatRate(recordsPerSecond)} a second, of ${formatRate(wantedPerSecond)} asked for`
              : 'Measuring the rate…'}
          </p>
        </div>
      )}
      {job?.state === 'done' && (
        <Notice icon={CircleCheck} tone="ok" title={`${countOf(job.report.records, 'record')} written`}>
          {job.report.records > 1 &&
            `In ${(job.report.elapsedMs / 1000).toFixed(1)} s: ` +
              `${formatRate((1000 * (job.report.records - 1)) / job.report.elapsedMs)} a second.`}
        </Notice>
      )}
      {job?.state === 'cancelled' && (
        <Notice icon={CircleCheck} title="Stopped">
          {describeWritten(job.progress)}
        </Notice>
      )}
      {job?.state === 'failed' && (
        <Notice icon={TriangleAlert} tone="danger" title="The traffic has stopped">
          {job.error.message} {describeWritten(job.progress)}
        </Notice>
      )}
    </FormDialog>
  );
}
