import { type ReactNode, useState } from 'react';
import type { FolderOverview, SetAside } from '../../shared/api/sources.ts';
import { countOf } from '../../shared/text.ts';
import { question } from '../api/queries.ts';
import { PlaceLink } from '../navigation/place-link.tsx';
import { bytesAt, type FilesPlace, folderAt } from '../navigation/place.ts';
import { go } from '../navigation/router.ts';
import { formatBytes } from '../text/numbers.ts';
import { Badge } from '../ui/badge.tsx';
import { StatusText } from '../ui/status-text.tsx';
import { columnHelper } from '../ui/table/columns.ts';
import { PagedTable, type Slotted } from '../ui/table/paged-table.tsx';
import { LEFTOVER_MEANINGS } from './leftovers.ts';

function placeOf({ kind, path }: SetAside): FilesPlace {
  return kind === 'folder' ? folderAt(path) : bytesAt(path);
}

const column = columnHelper<Slotted<SetAside>>();
const columns = column.columns([
  column.display({
    header: 'Kind',
    meta: { width: '84px' },
    cell: ({ row: { original: item } }) =>
      item.kind === 'unreadable' ? (
        <Badge tone="danger">unreadable</Badge>
      ) : (
        <Badge tone="neutral">{`${item.kind === 'folder' ? '-' : '.'}${item.label}`}</Badge>
      ),
  }),
  column.display({
    header: 'Path',
    meta: { width: '5fr', kind: 'mono' },
    cell: ({ row: { original: item } }) =>
      item.kind === 'unreadable' ? (
        <span title={item.path}>{item.path}</span>
      ) : (
        <PlaceLink to={placeOf(item)} title={item.path} tabIndex={-1}>
          {item.path}
        </PlaceLink>
      ),
  }),
  column.display({
    header: 'Why',
    meta: { width: '4fr' },
    cell({ row: { original: item } }) {
      const text = item.kind === 'unreadable' ? item.problem : LEFTOVER_MEANINGS[item.label];
      return <span title={text}>{text}</span>;
    },
  }),
  column.accessor((item) => (item.kind === 'unreadable' ? '' : formatBytes(item.sizeBytes)), {
    header: 'Size',
    meta: { width: '70px', kind: 'number' },
  }),
]);

export function SetAsideScreen({
  folder: { leftoverCount, unreadableCount },
}: {
  folder: FolderOverview;
}): ReactNode {
  const [selected, setSelected] = useState(-1);
  return (
    <div className="screen fill">
      <div className="screen-title row">
        <h1>Set aside</h1>
        <p className="muted truncate">
          No total counts these. A leftover's offsets may repeat those of the log.
        </p>
      </div>
      <div className="pane">
        <PagedTable<SetAside>
          label="Set aside"
          columns={columns}
          source={{
            count: leftoverCount + unreadableCount,
            pageSize: 100,
            page: (start, limit) => question('folder.setAside', { start, limit }),
          }}
          selected={selected}
          onSelect={setSelected}
          onOpen={(item) => item.kind !== 'unreadable' && go(placeOf(item))}
        />
      </div>
      <StatusText>
        {countOf(leftoverCount, 'leftover')} · {countOf(unreadableCount, 'unreadable path')}
      </StatusText>
    </div>
  );
}
