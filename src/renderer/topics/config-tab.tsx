import type { ReactNode } from 'react';
import type { ConfigEntry } from '../../shared/api/cluster.ts';
import { useCall } from '../api/queries.ts';
import { Badge } from '../ui/badge.tsx';
import { Loaded } from '../ui/notice.tsx';
import { columnHelper } from '../ui/table/columns.ts';
import { SortableTable } from '../ui/table/sortable-table.tsx';
import { settingInWords } from './settings.ts';

const SOURCES = {
  topic: <Badge tone="blue">Set on this topic</Badge>,
  broker: <Badge tone="violet">Broker setting</Badge>,
  default: <span className="muted">Default</span>,
};

const column = columnHelper<ConfigEntry>();
const columns = column.columns([
  column.accessor('name', {
    header: 'Setting',
    meta: { width: '1.4fr', kind: 'mono' },
    cell: ({ getValue }) => <span title={getValue()}>{getValue()}</span>,
  }),
  column.accessor('value', {
    header: 'Value',
    enableSorting: false,
    meta: { width: '1fr' },
    cell: ({ row: { original } }) => (
      <span className="row" title={original.value}>
        <code className="truncate">{original.value}</code>
        <span className="muted">{settingInWords(original.name, original.value)}</span>
      </span>
    ),
  }),
  column.accessor('source', {
    header: 'Source',
    meta: { width: '110px' },
    cell: (cell) => SOURCES[cell.getValue()],
  }),
  column.accessor('honoured', {
    header: 'Effect',
    meta: { width: '150px' },
    cell: (cell) =>
      cell.getValue() ? (
        'Honoured'
      ) : (
        <span className="muted" title="Cordwood stores and reports this setting, but it changes nothing.">
          Accepted, not honoured
        </span>
      ),
  }),
]);

/** What was set comes first, then what has an effect. */
function rank({ source, honoured }: ConfigEntry): number {
  return 2 * Object.keys(SOURCES).indexOf(source) + (honoured ? 0 : 1);
}

export function ConfigTab({ topic }: { topic: string }): ReactNode {
  const configs = useCall('topics.configs', { topic });
  return (
    <div className="pane">
      <Loaded query={configs} what="the topic's settings">
        {(entries) => (
          <SortableTable
            label="Settings"
            columns={columns}
            items={entries.toSorted((a, b) => rank(a) - rank(b))}
          />
        )}
      </Loaded>
    </div>
  );
}
