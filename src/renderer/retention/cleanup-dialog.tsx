import { type ReactNode, useMemo, useState } from 'react';
import type { CleanupAction, CleanupReport, PartitionCleanup } from '../../shared/api/cleanup.ts';
import { useAction, useCall } from '../api/queries.ts';
import { formatBytes, formatCount, formatSpan, sum } from '../text/numbers.ts';
import { Checkbox } from '../ui/checkbox.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';
import { Loaded } from '../ui/notice.tsx';
import { columnHelper, type Columns } from '../ui/table/columns.ts';
import { PreviewTable } from '../ui/table/preview-table.tsx';
import { cleanupName, CLEANUPS } from './cleanup-actions.ts';

export interface CleanupTask {
  action: CleanupAction;
  topic: string;
  partition?: number;
}

type Row = PartitionCleanup & { name: string };
const column = columnHelper<Row>();

function columnsFor(action: CleanupAction): Columns<Row> {
  const figure = { width: '72px', kind: 'number' } as const;
  const freed = column.accessor('freedBytes', {
    header: 'Freed',
    meta: figure,
    cell: (cell) => formatBytes(cell.getValue()),
  });
  return column.columns([
    column.accessor('partition', { header: 'Partition', meta: { width: '64px', kind: 'mono' } }),
    column.display({
      header: 'Offsets',
      meta: { width: '1fr', kind: 'mono' },
      cell: ({
        row: {
          original: { offsets },
        },
      }) => (offsets && offsets.from < offsets.until ? formatSpan(offsets.from, offsets.until - 1n) : '–'),
    }),
    column.accessor(({ removed, segments }) => (removed ? sum(Object.values({ ...removed })) : segments), {
      header: action === 'compact' ? 'Removed' : 'Segments',
      meta: figure,
      cell: (cell) => formatCount(cell.getValue()),
    }),
    ...(action === 'roll' ? [] : [freed]),
    column.display({
      header: 'Note',
      meta: { width: '2.4fr' },
      cell: ({ row: { original } }) => (
        <span className="muted" title={original.note ?? undefined}>
          {original.note}
        </span>
      ),
    }),
  ]);
}

/** The table has room only for the start of a note. */
const NOTES_IN_FULL = 3;

function Report({
  action,
  report: { summary, partitions },
}: {
  action: CleanupAction;
  report: CleanupReport;
}): ReactNode {
  const columns = useMemo(() => columnsFor(action), [action]);
  const items = useMemo(() => partitions.map((row) => ({ ...row, name: `${row.partition}` })), [partitions]);
  const noted = [...new Map(partitions.toReversed().map((row) => [row.note, row])).values()]
    .filter(({ note }) => note && !summary.includes(note))
    .toReversed();
  return (
    <>
      <p aria-live="polite">
        <strong>{summary}</strong>
      </p>
      <PreviewTable label="Partitions" columns={columns} items={items} />
      {noted.slice(0, NOTES_IN_FULL).map(({ partition, note }) => (
        <p key={partition} className="muted">
          Partition {partition}: {note}
        </p>
      ))}
    </>
  );
}

/** Says what an action would remove, and then what it did. */
export function CleanupDialog({ task, onClose }: { task: CleanupTask; onClose: () => void }): ReactNode {
  const { action, topic, partition } = task;
  const [rollFirst, setRollFirst] = useState(true);
  const request = action === 'compact' ? { ...task, rollFirst } : task;
  const run = useAction('cleanup.run');
  const preview = useCall('cleanup.preview', run.isSuccess ? null : request, {
    keepPrevious: true,
    isFresh: true,
  });
  const name = cleanupName(action, partition);
  const canRun = preview.isSuccess && preview.data.hasEffect;
  return (
    <FormDialog
      title={`${name}: ${partition === undefined ? topic : `${topic}-${partition}`}`}
      isWide
      submitLabel={canRun ? name : null}
      closeLabel={canRun ? 'Cancel' : 'Close'}
      isDestructive={action !== 'roll'}
      isBusy={run.isPending || preview.isPlaceholderData}
      problem={run.error?.message}
      outcome={run.isSuccess && 'Done.'}
      onSubmit={() => run.mutate(request)}
      onClose={onClose}
    >
      <p className="muted">{CLEANUPS[action].explanation}</p>
      {action === 'compact' && (
        <Checkbox checked={rollFirst} disabled={run.isPending || run.isSuccess} onChange={setRollFirst}>
          Roll the active segment first, which compaction never touches
        </Checkbox>
      )}
      {run.data ? (
        <Report action={action} report={run.data} />
      ) : (
        <Loaded query={preview} what="the preview">
          {(report) => <Report action={action} report={report} />}
        </Loaded>
      )}
    </FormDialog>
  );
}
