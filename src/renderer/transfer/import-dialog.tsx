import './transfer.css';
import { CircleCheck } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { Job } from '../../shared/api/jobs.ts';
import type { ImportCheck, ImportOptions, ImportReport } from '../../shared/api/records/transfer.ts';
import { type ErrorData, toErrorData } from '../../shared/errors.ts';
import { countOf } from '../../shared/text.ts';
import { describeWritten } from '../../shared/transfer-text.ts';
import { useAction } from '../api/queries.ts';
import { RecordJobView } from '../jobs/record-job-view.tsx';
import { useRecordJob } from '../jobs/use-job.ts';
import { barePath } from '../text/paths.ts';
import { Caution } from '../ui/caution.tsx';
import { FileField } from '../ui/file-field.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';
import { Notice } from '../ui/notice.tsx';
import { RemoteCaution } from '../ui/remote-caution.tsx';
import { ImportFields } from './import-fields.tsx';
import { PreviewedRecords } from './previewed-records.tsx';
import { useImportCheck } from './use-import-check.ts';
import { useImportPreview } from './use-import-preview.ts';

/** Three steps: a preview of the file's start, a check of all of it, and only then the writing. */
export function ImportDialog({ topic, onClose }: { topic: string; onClose: () => void }): ReactNode {
  const [typed, setTyped] = useState('');
  const [options, setOptions] = useState<ImportOptions>({});
  const request = useMemo(() => ({ ...options, topic, path: barePath(typed) }), [options, topic, typed]);
  const preview = useImportPreview(request);
  const check = useImportCheck();
  const write = useAction('import.start');
  const writing = useRecordJob<ImportReport>(write.data ?? null);
  const frame = { title: `Import into ${topic}`, isWide: true, isBusy: write.isPending, onClose };

  function startOver(): void {
    check.discard();
    write.reset();
  }

  if (write.data !== undefined) {
    const written = describeWritten(writing?.progress ?? null);
    return (
      <FormDialog
        {...frame}
        submitLabel={writing?.state === 'failed' || writing?.state === 'cancelled' ? 'Back' : null}
        closeLabel="Close"
        outcome={writing?.state === 'running' && 'It goes on if you close this.'}
        onSubmit={startOver}
      >
        <RecordJobView
          id={write.data}
          job={writing}
          words={{ doing: 'Importing', noun: 'import', cancelled: written, failed: written }}
        >
          {({ records }) => (
            <Notice icon={CircleCheck} tone="ok" title={`Imported ${countOf(records, 'record')}`} />
          )}
        </RecordJobView>
      </FormDialog>
    );
  }

  const passed = check.job?.state === 'done' ? check.job.report : null;
  const failure = check.job?.state === 'failed' ? check.job.error : null;
  const shown = preview.error ? undefined : preview.data;
  const problem = failure ?? (passed ? null : preview.error ? toErrorData(preview.error) : shown?.problem);
  const isPathAtFault = problem?.field === 'path';
  // Once used they stay, or a field would lose the focus while the next preview is awaited.
  const hasChoices = Boolean(shown ?? problem) || Object.keys(options).length > 0;

  function submit(): void {
    if (passed && check.id !== null && !write.error) return write.mutate({ check: check.id });
    write.reset();
    check.start(request);
    // The file may have been mended since.
    if (preview.isEnabled) void preview.refetch();
  }

  return (
    <FormDialog
      {...frame}
      submitLabel={passed && !write.error ? `Import ${countOf(passed.records, 'record')}` : 'Check the file'}
      isBusy={write.isPending || check.job?.state === 'running'}
      problem={write.error?.message}
      outcome={passed ? 'Every line can be written.' : 'Nothing is written until the whole file has passed.'}
      onSubmit={submit}
    >
      <RemoteCaution />
      <FileField
        label="File"
        use="read"
        placeholder="An export, JSON Lines, a JSON array, CSV or plain lines"
        path={typed}
        // A path that is still being typed is no mistake yet.
        hint={isPathAtFault ? problem.message : undefined}
        problem={isPathAtFault && failure ? failure.message : null}
        onChange={(next) => {
          setTyped(next);
          // Another file has other columns.
          setOptions({});
          startOver();
        }}
      />
      {hasChoices && !isPathAtFault && (
        <ImportFields
          options={options}
          layout={passed?.layout ?? shown?.layout}
          blamed={problem?.field}
          onChange={(next) => {
            setOptions(next);
            startOver();
          }}
        />
      )}
      {shown && !isPathAtFault && <PreviewedRecords records={shown.records} />}
      <Findings job={check.job} problem={isPathAtFault ? null : problem} />
    </FormDialog>
  );
}

function Findings({
  job,
  problem,
}: {
  job: Job<ImportCheck> | null;
  problem: ErrorData | null | undefined;
}): ReactNode {
  if (job?.state === 'running') {
    return (
      <div className="import-checking row muted">
        <progress aria-label="Checking" value={job.progress?.fraction ?? undefined} />
        Checked {countOf(job.progress?.records ?? 0, 'record')}
      </div>
    );
  }
  const warnings = job?.state === 'done' ? job.report.warnings : [];
  if (!problem && warnings.length === 0) return null;
  return (
    <div ref={reveal} className="stack" role="alert">
      {problem && <Caution tone="danger">{problem.message}</Caution>}
      {warnings.map(({ message }) => (
        <Caution key={message}>{message}</Caution>
      ))}
    </div>
  );
}

/** In a small window they would lie below the fold. */
function reveal(findings: HTMLElement | null): void {
  findings?.scrollIntoView({ block: 'nearest' });
}
