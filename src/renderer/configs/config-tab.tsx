import './configs.css';
import { SearchX, SlidersHorizontal } from 'lucide-react';
import { type ReactNode, useMemo, useRef, useState } from 'react';
import type { ConfigEntry, ConfigResource } from '../../shared/api/configs.ts';
import { countOf } from '../../shared/text.ts';
import { useCall } from '../api/queries.ts';
import { useCan, useSource } from '../api/source.ts';
import { formatCount } from '../text/numbers.ts';
import { ChoiceMenu } from '../ui/choice-menu.tsx';
import { ListFilter } from '../ui/list-filter.tsx';
import { Loaded, Notice } from '../ui/notice.tsx';
import { Split } from '../ui/split.tsx';
import { StatusText } from '../ui/status-text.tsx';
import { columnHelper } from '../ui/table/columns.ts';
import { SortableTable } from '../ui/table/sortable-table.tsx';
import { ConfigDetails } from './config-details.tsx';
import { Mark, Source, Value } from './config-labels.tsx';

/** A remote cluster ignores none. */
const REMOTE_KINDS = { all: 'All settings', changed: 'Not at their default' };
const KINDS = {
  ...REMOTE_KINDS,
  honoured: 'Honoured',
  ignored: 'Ignored',
};
const IS_OF_KIND: Record<keyof typeof KINDS, (entry: ConfigEntry) => boolean> = {
  all: () => true,
  changed: ({ source, exceptions }) => source !== 'default' || exceptions.length > 0,
  honoured: ({ honoured }) => honoured,
  ignored: ({ honoured }) => !honoured,
};

const column = columnHelper<ConfigEntry>();
const columns = column.columns([
  column.accessor('name', {
    header: 'Setting',
    meta: { width: '1.4fr', kind: 'mono' },
    cell: ({ row: { original } }) => (
      <span title={`${original.name}\n${original.meaning}`}>{original.name}</span>
    ),
  }),
  column.accessor('value', {
    header: 'Value',
    enableSorting: false,
    meta: { width: '1fr' },
    cell: ({ row: { original } }) => (
      <span className="row config-cell">
        <Value {...original} />
        <Mark entry={original} />
      </span>
    ),
  }),
  column.accessor('source', {
    header: 'Source',
    meta: { width: '76px' },
    cell: ({ row: { original } }) => <Source source={original.source} isOwn={original.isOwn} />,
  }),
]);

function effectRank({ honoured, readOnlyReason }: ConfigEntry): number {
  return honoured ? Number(readOnlyReason !== null) : 2;
}

/** What was set comes first, then what can be changed to some effect. */
function order(a: ConfigEntry, b: ConfigEntry): number {
  const rank = (entry: ConfigEntry): number =>
    entry.isOwn ? 0 : entry.source === 'default' ? 2 + effectRank(entry) : 1;
  return rank(a) - rank(b) || (a.name < b.name ? -1 : 1);
}

export function ConfigTab({ resource }: { resource: ConfigResource }): ReactNode {
  const configs = useCall('configs.describe', { resource });
  return (
    <Loaded query={configs} what="the settings">
      {(entries) => (
        <Settings key={`${resource.type} ${resource.name}`} resource={resource} entries={entries} />
      )}
    </Loaded>
  );
}

function Settings({ resource, entries }: { resource: ConfigResource; entries: ConfigEntry[] }): ReactNode {
  const [filter, setFilter] = useState('');
  const [kind, setKind] = useState<keyof typeof KINDS>('all');
  const [selectedName, setSelectedName] = useState<string>();
  // The order is settled once, so that a row does not jump away when it is edited.
  const [names] = useState(() => entries.toSorted(order).map(({ name }) => name));
  const { connection } = useSource();
  const canChange = useCan('configs.set');
  const details = useRef<HTMLDivElement>(null);
  const shown = useMemo(() => {
    const words = filter.toLowerCase().split(/\s+/);
    return entries
      .filter(IS_OF_KIND[kind])
      .filter(({ name, meaning }) => words.every((word) => `${name} ${meaning}`.toLowerCase().includes(word)))
      .sort((a, b) => names.indexOf(a.name) - names.indexOf(b.name));
  }, [entries, filter, kind, names]);
  const selected = entries.find(({ name }) => name === selectedName);

  if (entries.length === 0) {
    return (
      <Notice icon={SlidersHorizontal} title="Nothing is set here">
        The cluster lists a setting of all brokers only once it has been given a value. Pick a broker to see
        all of its own.
      </Notice>
    );
  }

  const table = (
    <SortableTable
      label="Settings"
      columns={columns}
      items={shown}
      onSelect={({ name }) => setSelectedName(name)}
      onOpen={() => details.current?.querySelector<HTMLElement>('.input')?.focus()}
    >
      <Notice icon={SearchX} title="No setting matches">
        Change the filter, or show all settings.
      </Notice>
    </SortableTable>
  );
  const side = (
    <div ref={details} className="fill">
      {selected ? (
        <ConfigDetails resource={resource} entry={selected} />
      ) : (
        <Notice icon={SlidersHorizontal} title="Select a setting">
          {canChange
            ? 'See what it does, and change it. A change takes effect at once and is kept over restarts.'
            : 'See what it does, and where its value comes from.'}
        </Notice>
      )}
    </div>
  );
  return (
    <>
      <div className="row">
        <ListFilter
          className="list-filter"
          label="Filter settings"
          placeholder="Filter by name or meaning"
          value={filter}
          onChange={setFilter}
        />
        <ChoiceMenu
          label="Show"
          choices={(connection ? REMOTE_KINDS : KINDS) as typeof KINDS}
          value={kind}
          onChange={setKind}
        />
      </div>
      <Split
        id="config-panes"
        panes={[
          { name: 'settings', percent: 68, minWidth: 460, content: table },
          { name: 'setting', percent: 32, minWidth: 260, content: side },
        ]}
      />
      <StatusText>
        {shown.length < entries.length && `${formatCount(shown.length)} of `}
        {countOf(entries.length, 'setting')}
      </StatusText>
    </>
  );
}
