import { Ban } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import type { OpenTransaction, TransactionPartition } from '../../shared/api/transactions.ts';
import { countOf } from '../../shared/text.ts';
import { useCan } from '../api/source.ts';
import { BrokerName } from '../brokers/broker-name.tsx';
import { PlaceLink } from '../navigation/place-link.tsx';
import { filesOf, type FilesPlace, recordAt } from '../navigation/place.ts';
import { go } from '../navigation/router.ts';
import { PartitionName } from '../replicas/partition-name.tsx';
import { formatCount } from '../text/numbers.ts';
import { formatZonedTime } from '../text/time.ts';
import { Facts } from '../ui/facts.tsx';
import { zonePreference } from '../ui/preferences.ts';
import { useStore } from '../ui/store.ts';
import { columnHelper } from '../ui/table/columns.ts';
import { SortableTable } from '../ui/table/sortable-table.tsx';
import { canAbort, heldBackBy, STATES, TransactionName } from './transaction-state.tsx';

function firstRecordOf({ topic, partition, firstOffset }: TransactionPartition): FilesPlace {
  return firstOffset === null ? filesOf(topic, partition) : recordAt(topic, partition, firstOffset);
}

const column = columnHelper<TransactionPartition & { name: string }>();
const columns = column.columns([
  column.display({
    header: 'Partition',
    meta: { width: '1fr' },
    cell: ({ row: { original } }) => <PartitionName topic={original.topic} partition={original.partition} />,
  }),
  column.display({
    header: 'First offset',
    meta: { width: '76px', kind: 'number' },
    cell: ({ row: { original } }) =>
      original.firstOffset === null ? (
        '–'
      ) : (
        <PlaceLink to={firstRecordOf(original)} tabIndex={-1}>{`${original.firstOffset}`}</PlaceLink>
      ),
  }),
  column.accessor(({ offsetsHeldBack }) => offsetsHeldBack ?? -1n, {
    header: 'Holds back',
    meta: { width: '80px', kind: 'number' },
    cell: (cell) => (cell.getValue() < 0n ? '–' : formatCount(cell.getValue())),
  }),
]);

export function TransactionDetails({
  transaction,
  onAbort,
}: {
  transaction: OpenTransaction;
  onAbort: () => void;
}): ReactNode {
  const { state, producerId, producerEpoch, coordinator, startedAtMs, partitions } = transaction;
  const zone = useStore(zonePreference);
  const items = useMemo(
    () => partitions.map((each) => ({ ...each, name: `${each.topic}-${each.partition}` })),
    [partitions],
  );
  const isLive = useCan('transactions.abort');
  const heldBack = heldBackBy(transaction);
  const facts = {
    Producer: `${producerId}, epoch ${producerEpoch}`,
    Coordinator: coordinator !== null && <BrokerName id={coordinator} />,
    [coordinator === null ? 'Last wrote' : 'Started']: formatZonedTime(BigInt(Math.floor(startedAtMs)), zone),
  };
  return (
    <section className="fill transaction" aria-label="Transaction">
      <div className="details stack">
        <div className="row">
          <h2 className="truncate">
            <TransactionName transaction={transaction} />
          </h2>
          {isLive && canAbort(transaction) && (
            <button type="button" className="button push" aria-haspopup="dialog" onClick={onAbort}>
              <Ban /> Abort
            </button>
          )}
        </div>
        <p>{STATES[state].meaning}</p>
        {heldBack > 0n && (
          <p>
            <code>read_committed</code> consumers wait at its first offset, and do not get the{' '}
            <strong>{countOf(heldBack, 'offset')}</strong> from there on, whoever wrote them.
          </p>
        )}
        <Facts facts={facts} />
      </div>
      <SortableTable
        label="Its partitions"
        columns={columns}
        items={items}
        onOpen={(item) => go(firstRecordOf(item))}
      />
    </section>
  );
}
