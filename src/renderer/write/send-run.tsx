import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SendProgress } from '../../shared/api/records/writing.ts';
import { countOf } from '../../shared/text.ts';
import { useAction } from '../api/queries.ts';
import { JobView } from '../jobs/job-view.tsx';
import { useRecordJob } from '../jobs/use-job.ts';
import { hrefOf, topicNamed } from '../navigation/place.ts';
import { formatCount } from '../text/numbers.ts';
import { FormDialog } from '../ui/form-dialog.tsx';
import { Notice } from '../ui/notice.tsx';
import { describeWritten } from './write-count.ts';

interface Props {
  id: string;
  title: string;
  topic: string;
  /** As the dialog announced. */
  total: number;
  onBack: () => void;
  onClose: () => void;
}

export function SendRun({ id, title, topic, total, onBack, onClose }: Props): ReactNode {
  const job = useRecordJob<number>(id) ?? { state: 'running', progress: null };
  const cancel = useAction('jobs.cancel');
  const { stage = 'checking', records = 0, fraction = null } = (job.progress ?? {}) as Partial<SendProgress>;
  const left = `${describeWritten(job.progress)}${records > 0 ? ' Sending again would repeat them.' : ''}`;
  const isChecking = stage === 'checking';
  return (
    <FormDialog
      title={title}
      submitLabel={job.state === 'failed' || job.state === 'cancelled' ? 'Back' : null}
      closeLabel="Close"
      isBusy={false}
      outcome={job.state === 'running' && 'It goes on in the status bar if you close this.'}
      onSubmit={onBack}
      onClose={onClose}
    >
      <JobView
        job={job}
        words={{ doing: isChecking ? 'Checking' : 'Sending', noun: 'send', cancelled: left, failed: left }}
        fraction={isChecking ? fraction : records / total}
        status={
          <p>
            {isChecking
              ? `Nothing is written until ${topic} is known to take every record.`
              : `${formatCount(records)} of ${countOf(total, 'record')}`}
          </p>
        }
        onCancel={() => cancel.mutate({ id })}
      >
        {(sent) => (
          <Notice icon={CircleCheck} tone="ok" title={`${countOf(sent, 'record')} sent`}>
            {sent !== total &&
              `${formatCount(total)} were counted, but retention, compaction or a transaction has changed that since. `}
            <a className="link" href={hrefOf(topicNamed(topic), null)} onClick={onClose}>
              Show {topic}
            </a>
          </Notice>
        )}
      </JobView>
    </FormDialog>
  );
}
