import { CircleCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { RecordSelection } from '../../shared/api/records/records.ts';
import { EXPORT_FORMATS, type ExportFormat, type ExportReport } from '../../shared/api/records/transfer.ts';
import { countOf } from '../../shared/text.ts';
import { exportFormatOf, FORMAT_NAMES } from '../../shared/transfer-text.ts';
import { useAction, useCall } from '../api/queries.ts';
import type { JobWords } from '../jobs/job-view.tsx';
import { RecordJobView } from '../jobs/record-job-view.tsx';
import { useRecordJob } from '../jobs/use-job.ts';
import { formatBytes } from '../text/numbers.ts';
import { barePath } from '../text/paths.ts';
import { Caution } from '../ui/caution.tsx';
import { CopyButton } from '../ui/copy-button.tsx';
import { fieldOf } from '../ui/field.tsx';
import { FileField } from '../ui/file-field.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';
import { Notice } from '../ui/notice.tsx';
import { SelectField } from '../ui/select-field.tsx';
import { describeSelection } from './describe-selection.ts';

const EXTENSION = /\.(jsonl|csv)$/i;
const FORMAT_HINTS: Record<ExportFormat, string> = {
  jsonl: 'Exact: importing it restores partitions, keys, values, headers and timestamps byte for byte.',
  csv: 'For a spreadsheet: keys and values are decoded, and no cell can pass for a formula.',
};
const NO_TRACE = 'No file was written or changed.';
const WORDS: JobWords = { doing: 'Exporting', noun: 'export', cancelled: NO_TRACE, failed: NO_TRACE };

export function ExportDialog({
  selection,
  onClose,
}: {
  selection: RecordSelection;
  onClose: () => void;
}): ReactNode {
  const [format, setFormat] = useState<ExportFormat>('jsonl');
  const [typed, setTyped] = useState<string | null>(null);
  const name = `${selection.topics.length === 1 ? selection.topics[0] : 'records'}.${format}`;
  const suggestion = useCall('export.suggest', { name }, { keepPrevious: true });
  const path = typed ?? suggestion.data?.replace(EXTENSION, `.${format}`) ?? '';
  const start = useAction('export.start');
  const id = start.data ?? null;
  const job = useRecordJob<ExportReport>(id);
  const frame = { title: 'Export records', isBusy: start.isPending, onClose };

  if (id !== null) {
    const isStopped = job?.state === 'failed' || job?.state === 'cancelled';
    return (
      <FormDialog
        {...frame}
        submitLabel={isStopped ? 'Back' : null}
        closeLabel="Close"
        outcome={job?.state === 'running' && 'It goes on if you close this.'}
        onSubmit={start.reset}
      >
        <RecordJobView id={id} job={job} words={WORDS}>
          {(report) => <Exported report={report} />}
        </RecordJobView>
      </FormDialog>
    );
  }

  function changePath(next: string): void {
    setTyped(next);
    if (EXTENSION.test(barePath(next))) setFormat(exportFormatOf(barePath(next)));
    start.reset();
  }
  function changeFormat(next: ExportFormat): void {
    setFormat(next);
    if (typed !== null) setTyped(barePath(typed).replace(EXTENSION, `.${next}`));
    start.reset();
  }
  const blamed = fieldOf(start.error);
  const replace = blamed === 'replace';
  return (
    <FormDialog
      {...frame}
      submitLabel={replace ? 'Replace the file' : 'Export'}
      isDestructive={replace}
      problem={blamed === 'path' || replace ? null : start.error?.message}
      onSubmit={() => start.mutate({ selection, format, path: barePath(path), replace })}
    >
      <p>{describeSelection(selection)}.</p>
      <FileField
        label="File"
        use="write"
        path={path}
        problem={blamed === 'path' ? start.error?.message : null}
        onChange={changePath}
      />
      <SelectField
        label="Format"
        hint={FORMAT_HINTS[format]}
        value={format}
        options={EXPORT_FORMATS.map((choice) => [choice, FORMAT_NAMES[choice]])}
        onChange={changeFormat}
      />
      {replace && (
        <div role="alert">
          <Caution>{start.error?.message} What it holds will be lost once the export is whole.</Caution>
        </div>
      )}
    </FormDialog>
  );
}

function Exported({ report: { path, records, sizeBytes, notes } }: { report: ExportReport }): ReactNode {
  return (
    <>
      <Notice
        icon={CircleCheck}
        tone="ok"
        title={`Exported ${countOf(records, 'record')}`}
        actions={
          <CopyButton text={path} label="Copy the path">
            Copy the path
          </CopyButton>
        }
      >
        {formatBytes(sizeBytes)} in <code>{path}</code>
      </Notice>
      {notes.map((note) => (
        <Caution key={note}>{note}</Caution>
      ))}
    </>
  );
}
