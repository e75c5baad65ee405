import './refusals.css';
import { CircleCheck, SearchX } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { ClusterOverview } from '../../shared/api/cluster.ts';
import type { RefusedRequest } from '../../shared/api/refusals.ts';
import { countOf } from '../../shared/text.ts';
import { useAction, useCall } from '../api/queries.ts';
import { formatCount, sum } from '../text/numbers.ts';
import { formatTimeOfDay } from '../text/time.ts';
import { ActionFailure } from '../ui/action-failure.tsx';
import { ListFilter } from '../ui/list-filter.tsx';
import { Loaded, Notice } from '../ui/notice.tsx';
import { zonePreference } from '../ui/preferences.ts';
import { Split } from '../ui/split.tsx';
import { StatusText } from '../ui/status-text.tsx';
import { useStore } from '../ui/store.ts';
import { columnHelper } from '../ui/table/columns.ts';
import { SortableTable } from '../ui/table/sortable-table.tsx';
import { RefusalDetails } from './refusal-details.tsx';
import { ClientId, ClientText, Outcome } from './refusal-parts.tsx';

type Row = RefusedRequest & { name: string };

const column = columnHelper<Row>();
const columns = column.columns([
  column.accessor('lastMs', {
    header: 'Last',
    meta: { width: '58px', kind: 'mono' },
    cell: (cell) => <TimeOfDay timeMs={cell.getValue()} />,
  }),
  column.accessor(({ clientId }) => clientId ?? '', {
    id: 'client',
    header: 'Client',
    meta: { width: '1fr' },
    cell: ({ row: { original } }) => (
      <TwoLines below={original.software ?? original.address ?? ''}>
        <ClientId refusal={original} />
      </TwoLines>
    ),
  }),
  column.accessor(({ error }) => error ?? '', {
    id: 'error',
    header: 'Refusal',
    meta: { width: '2.8fr' },
    cell: ({ row: { original } }) => (
      <TwoLines below={original.reason}>
        <Outcome refusal={original} /> {original.api}
        {(original.topic ?? original.subject) && ' · '}
        <ClientText text={original.topic ?? original.subject ?? ''} />
      </TwoLines>
    ),
  }),
  column.accessor(({ brokers }) => brokers.join(', '), {
    id: 'brokers',
    header: 'Broker',
    meta: { width: '48px' },
  }),
  column.accessor('count', {
    header: 'Times',
    meta: { width: '52px', kind: 'number' },
    cell: (cell) => formatCount(cell.getValue()),
  }),
]);

function TwoLines({ below, children }: { below: string; children: ReactNode }): ReactNode {
  return (
    <>
      <div className="truncate">{children}</div>
      <div className="truncate muted">
        <ClientText text={below} />
      </div>
    </>
  );
}

function TimeOfDay({ timeMs }: { timeMs: number }): ReactNode {
  return formatTimeOfDay(BigInt(Math.floor(timeMs)), useStore(zonePreference)).split('.')[0];
}

export function RefusalsScreen({ cluster }: { cluster: ClusterOverview }): ReactNode {
  const refusals = useCall('refusals.list', {});
  const clear = useAction('refusals.clear');
  const [filter, setFilter] = useState('');
  return (
    <div className="screen fill">
      <div className="screen-title row">
        <h1>Refused requests</h1>
        <p className="muted truncate">What brokers have declined, and what to change.</p>
        {cluster.refusalCount > 0 && (
          <>
            <ListFilter
              label="Filter refused requests"
              placeholder="Filter by client, topic or error"
              value={filter}
              onChange={setFilter}
            />
            <button type="button" className="button" onClick={() => clear.mutate({})}>
              Clear
            </button>
          </>
        )}
      </div>
      <Loaded query={refusals} what="the refused requests">
        {(all) =>
          all.length > 0 ? (
            <Refusals cluster={cluster} all={all} filter={filter} />
          ) : (
            <div className="pane">
              <Notice icon={CircleCheck} tone="ok" title="Nothing has been refused">
                When a broker declines a request, the client and the reason appear here. If a client is stuck
                and is not listed, check that it connects to the address in the top bar.
              </Notice>
            </div>
          )
        }
      </Loaded>
      <ActionFailure action={clear} what="clear the list" />
    </div>
  );
}

function Refusals({
  cluster,
  all,
  filter,
}: {
  cluster: ClusterOverview;
  all: RefusedRequest[];
  filter: string;
}): ReactNode {
  const rows = useMemo(() => {
    const wanted = filter.trim().toLowerCase();
    return all
      .filter(({ clientId, api, error, subject, topic, reason }) =>
        [clientId, api, error, subject, topic, reason].some((text) => text?.toLowerCase().includes(wanted)),
      )
      .map((refusal) => ({ ...refusal, name: String(refusal.id) }));
  }, [all, filter]);
  // The newest is open at first, and stays open when others arrive above it.
  const [selectedId, setSelectedId] = useState(all[0]?.id);
  const selected = rows.find(({ id }) => id === selectedId) ?? rows[0];

  const table = (
    <SortableTable
      label="Refused requests"
      columns={columns}
      items={rows}
      rowHeight={48}
      selectedName={selected?.name}
      onSelect={({ id }) => setSelectedId(id)}
    >
      <Notice icon={SearchX} title="No refusal matches">
        Change the filter.
      </Notice>
    </SortableTable>
  );
  const details = selected && <RefusalDetails cluster={cluster} refusal={selected} />;
  return (
    <>
      <Split
        id="refusal-panes"
        panes={[
          { name: 'refusals', percent: 68, minWidth: 460, content: table },
          { name: 'refusal', percent: 32, minWidth: 260, content: details },
        ]}
      />
      <StatusText>{countOf(sum(rows.map(({ count }) => count)), 'refusal')}</StatusText>
    </>
  );
}
