import './snapshots.css';
import { Camera, CircleCheck, History, Trash2 } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { ClusterOverview } from '../../shared/api/cluster.ts';
import type { SnapshotSummary } from '../../shared/api/snapshots.ts';
import { countOf } from '../../shared/text.ts';
import { useCall } from '../api/queries.ts';
import { formatBytes, formatCount } from '../text/numbers.ts';
import { formatTime, type Zone, zoneName } from '../text/time.ts';
import { Caution } from '../ui/caution.tsx';
import { DialogButton } from '../ui/dialog-button.tsx';
import { Loaded, Notice } from '../ui/notice.tsx';
import { zonePreference } from '../ui/preferences.ts';
import { StatusText } from '../ui/status-text.tsx';
import { useStore } from '../ui/store.ts';
import { columnHelper, type Columns } from '../ui/table/columns.ts';
import { SortableTable } from '../ui/table/sortable-table.tsx';
import { DeleteDialog, RestoreDialog } from './confirm-dialogs.tsx';
import { ResetButton } from './reset-button.tsx';
import { SaveDialog } from './save-dialog.tsx';

type Asking = { to: 'restore'; snapshot: SnapshotSummary } | { to: 'delete'; name: string };

const column = columnHelper<SnapshotSummary>();

function columnsOf(zone: Zone, ask: (asking: Asking) => void): Columns<SnapshotSummary> {
  return column.columns([
    column.accessor('name', { header: 'Name', meta: { width: '1fr', kind: 'mono' } }),
    column.accessor('savedAtMs', {
      header: `Saved (${zoneName(zone)})`,
      meta: { width: '156px', kind: 'mono' },
      cell: (cell) => formatTime(BigInt(cell.getValue()), zone).replace(/\.\d+$/, ''),
    }),
    ...(['topicCount', 'partitionCount'] as const).map((name) =>
      column.accessor(name, {
        header: name === 'topicCount' ? 'Topics' : 'Partitions',
        meta: { width: '76px', kind: 'number' },
        cell: (cell) => formatCount(cell.getValue()),
      }),
    ),
    column.accessor('sizeBytes', {
      header: 'Size',
      meta: { width: '84px', kind: 'number' },
      cell: (cell) => formatBytes(cell.getValue()),
    }),
    column.display({
      id: 'actions',
      meta: { width: '140px' },
      cell: ({ row: { original: snapshot } }) => (
        <span className="row snapshot-actions">
          <button
            type="button"
            className="button quiet"
            aria-label={`Restore ${snapshot.name}`}
            aria-haspopup="dialog"
            onClick={() => ask({ to: 'restore', snapshot })}
          >
            <History /> Restore
          </button>
          <DeleteButton name={snapshot.name} ask={ask} />
        </span>
      ),
    }),
  ]);
}

export function SnapshotsScreen({ cluster }: { cluster: ClusterOverview }): ReactNode {
  const list = useCall('snapshots.list', {});
  const zone = useStore(zonePreference);
  const [asking, setAsking] = useState<Asking | null>(null);
  const [outcome, setOutcome] = useState<string | null>(null);
  const columns = useMemo(() => columnsOf(zone, setAsking), [zone]);
  const { snapshots = [], unreadable = [] } = list.data ?? {};
  const close = (): void => setAsking(null);
  return (
    <div className="screen fill">
      <div className="screen-title row">
        <h1>Snapshots</h1>
        <p className="muted truncate row snapshot-outcome" role="status">
          {outcome && <CircleCheck data-tone="ok" />}
          {outcome ?? 'The whole cluster at one instant, to go back to again and again.'}
        </p>
        <span className="title-action row push">
          <ResetButton cluster={cluster} />
          <DialogButton
            className="button solid"
            dialog={(onClose) => (
              <SaveDialog
                taken={[...snapshots, ...unreadable].map(({ name }) => name)}
                onSaved={(name) => setOutcome(`Saved ${name}.`)}
                onClose={onClose}
              />
            )}
          >
            <Camera /> Save snapshot
          </DialogButton>
        </span>
      </div>
      {unreadable.map(({ name, problem }) => (
        <div key={name} className="row unreadable-snapshot">
          <Caution>
            <code>{name}</code> cannot be restored: {problem}.
          </Caution>
          <DeleteButton name={name} ask={setAsking} />
        </div>
      ))}
      <Loaded query={list} what="the snapshots">
        {(loaded) => (
          <div className="pane">
            <SortableTable
              label="Snapshots"
              columns={columns}
              items={loaded.snapshots}
              rowHeight={40}
              onOpen={(snapshot) => setAsking({ to: 'restore', snapshot })}
            >
              <Notice icon={Camera} title="No snapshots yet">
                Save one when a bug shows, and restore it for each try at a fix. From a script, use{' '}
                <code>cordwood snapshot save NAME</code>.
              </Notice>
            </SortableTable>
          </div>
        )}
      </Loaded>
      {asking?.to === 'restore' && (
        <RestoreDialog
          snapshot={asking.snapshot}
          cluster={cluster}
          onRestored={() => setOutcome(`Restored ${asking.snapshot.name}.`)}
          onClose={close}
        />
      )}
      {asking?.to === 'delete' && <DeleteDialog name={asking.name} onClose={close} />}
      {list.data && <StatusText>{countOf(snapshots.length, 'snapshot')}</StatusText>}
    </div>
  );
}

function DeleteButton({ name, ask }: { name: string; ask: (asking: Asking) => void }): ReactNode {
  return (
    <button
      type="button"
      className="button quiet"
      aria-label={`Delete ${name}`}
      aria-haspopup="dialog"
      title="Delete"
      onClick={() => ask({ to: 'delete', name })}
    >
      <Trash2 />
    </button>
  );
}
