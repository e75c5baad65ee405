import './transactions.css';
import { CheckCheck } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import type { OpenTransaction } from '../../shared/api/transactions.ts';
import { MAX_PAGE_ROWS } from '../../shared/limits.ts';
import { countOf } from '../../shared/text.ts';
import { TRANSACTIONS_TOPIC } from '../../shared/topic-name.ts';
import { useCall } from '../api/queries.ts';
import { useSource } from '../api/source.ts';
import { UnavailableCoordinators } from '../replicas/unavailable-coordinators.tsx';
import { formatCount } from '../text/numbers.ts';
import { Loaded, Notice } from '../ui/notice.tsx';
import { Split } from '../ui/split.tsx';
import { StatusText } from '../ui/status-text.tsx';
import { columnHelper } from '../ui/table/columns.ts';
import { SortableTable } from '../ui/table/sortable-table.tsx';
import { AbortDialog } from './abort-dialog.tsx';
import { TransactionAge } from './transaction-age.tsx';
import { TransactionDetails } from './transaction-details.tsx';
import { canAbort, heldBackBy, TransactionName, TransactionStateBadge } from './transaction-state.tsx';

type Row = OpenTransaction & { name: string };

const column = columnHelper<Row>();
const columns = column.columns([
  column.accessor(({ transactionalId }) => transactionalId ?? '', {
    header: 'Transactional id',
    meta: { width: '1fr' },
    cell: ({ row }) => <TransactionName transaction={row.original} />,
  }),
  column.accessor('state', {
    header: 'State',
    meta: { width: '104px' },
    cell: ({ row }) => <TransactionStateBadge transaction={row.original} />,
  }),
  column.accessor(({ startedAtMs }) => -startedAtMs, {
    header: 'Age',
    meta: { width: '108px' },
    cell: ({ row }) => <TransactionAge transaction={row.original} />,
  }),
  column.accessor(heldBackBy, {
    header: 'Holds back',
    meta: { width: '68px', kind: 'number' },
    cell: (cell) => (cell.getValue() > 0n ? formatCount(cell.getValue()) : '–'),
  }),
]);

/** A producer may have a hanging transaction beside one that its coordinator knows. */
function toRow(transaction: OpenTransaction): Row {
  return { ...transaction, name: `${transaction.producerId} ${transaction.coordinator === null}` };
}

export function TransactionsScreen(): ReactNode {
  const list = useCall('transactions.list', { start: 0, limit: MAX_PAGE_ROWS });
  const rows = useMemo(() => list.data?.transactions.map(toRow) ?? [], [list.data]);
  const [selectedName, setSelectedName] = useState<string>();
  const [aborting, setAborting] = useState<Row | null>(null);
  const selected = rows.find(({ name }) => name === selectedName) ?? rows[0];
  const { folder } = useSource();
  const total = list.data?.total ?? 0;

  const table = (
    <SortableTable
      label="Open transactions"
      columns={columns}
      items={rows}
      rowHeight={34}
      selectedName={selected?.name}
      onSelect={({ name }) => setSelectedName(name)}
    />
  );
  const details = selected && (
    <TransactionDetails key={selected.name} transaction={selected} onAbort={() => setAborting(selected)} />
  );
  return (
    <div className="screen fill">
      <div className="screen-title row">
        <h1>Transactions</h1>
        <p className="muted truncate">
          {folder ? 'Those that the coordinators here had open' : 'Those that are open'}, oldest first.
        </p>
      </div>
      <UnavailableCoordinators
        topic={TRANSACTIONS_TOPIC}
        partitions={list.data?.unavailablePartitions}
        what="transactions"
      />
      <Loaded query={list} what="the transactions">
        {() =>
          selected ? (
            <Split
              id="transaction-panes"
              panes={[
                { name: 'transactions', percent: 59, minWidth: 460, content: table },
                { name: 'details', percent: 41, minWidth: 300, content: details },
              ]}
            />
          ) : (
            <div className="pane">
              <Notice icon={CheckCheck} title="No transaction is open">
                {folder ? (
                  <>
                    That goes for the partitions of <code>{TRANSACTIONS_TOPIC}</code> that are here.
                  </>
                ) : (
                  <>
                    One appears here from the first write of a producer with a <code>transactional.id</code>{' '}
                    until it commits or aborts.
                  </>
                )}{' '}
                Those that have ended show in a topic's Files.
              </Notice>
            </div>
          )
        }
      </Loaded>
      {aborting && (
        <AbortDialog
          transaction={aborting}
          isOver={!rows.some((row) => isSame(row, aborting) && canAbort(row))}
          onClose={() => setAborting(null)}
        />
      )}
      {list.data && (
        <StatusText>
          {total > rows.length && `The oldest ${formatCount(rows.length)} of `}
          {countOf(total, 'open transaction')}
        </StatusText>
      )}
    </div>
  );
}

/** Without a coordinator, the time is that of the last write, which may move. */
function isSame(one: Row, other: Row): boolean {
  return one.name === other.name && (one.coordinator === null || one.startedAtMs === other.startedAtMs);
}
