import './log.css';
import { skipToken, useMutation, useQuery } from '@tanstack/react-query';
import { Inbox } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useCall } from '../../api/queries.ts';
import { useCan } from '../../api/source.ts';
import { go } from '../../navigation/router.ts';
import { Loaded, Notice, PaneProblem } from '../../ui/notice.tsx';
import { Split } from '../../ui/split.tsx';
import { addressOf, type BatchFileProps } from '../replica.ts';
import { BatchList } from './batch-list.tsx';
import { batchAtByte, nodeInRecords, nodeOnDisk, recordPage } from './batch-reads.ts';
import { BytesPane } from './bytes-pane.tsx';
import { FieldTree } from './field-tree.tsx';
import { type ByteView, type Selected, type Selection, viewFor } from './selection.ts';
import { DamageNote, PositionNote } from './stretch-notes.tsx';
import { TransactionNote } from './transaction-parts.tsx';
import { recordIndexOf } from './tree-rows.ts';

export function LogView(props: BatchFileProps): ReactNode {
  const canProduce = useCan('topics.produce');
  if (props.batches.sizeBytes > 0) return <LinkedPanes {...props} />;
  return (
    <div className="pane">
      <Notice icon={Inbox} title="This segment is empty">
        {canProduce
          ? 'Press Produce to write a record, or take a snippet from “Connect a client”. Batches appear here as they are written.'
          : 'That is ordinary: nothing has been written since it began, or compaction has emptied it.'}
      </Notice>
    </div>
  );
}

/** The batch list, the field tree and the bytes, which share one selection. Its batch is in the route. */
function LinkedPanes(props: BatchFileProps): ReactNode {
  const { place, replica, batches, hit } = props;
  const file = addressOf(replica, batches);
  const found = hit?.record;
  const mark = place.batch === undefined ? place.byte : undefined;
  const position = place.batch ?? mark ?? found?.batchPosition ?? 0;
  // Not in the route, so that no link or reload reveals them.
  const [showSecrets, setShowSecrets] = useState(false);
  const detail = useCall('files.batch', { ...file, batchPosition: position }, { keepPrevious: true });
  const batch = detail.data;
  const address = { ...file, batchPosition: batch?.position ?? position, showSecrets };
  const marked = useQuery({
    queryKey: ['files.nodeOnDisk', file, mark],
    queryFn: mark === undefined ? skipToken : () => nodeOnDisk({ ...file, batchPosition: mark }, mark),
  }).data;
  const here = { ...place, segment: batches.segment ?? place.segment, byte: undefined };

  function wholeBatch(at: number): Selection {
    return {
      batch: at,
      node: found?.batchPosition === at ? { kind: 'record', index: found.index } : { kind: 'batch' },
    };
  }
  const [picked, setPicked] = useState<Selection>();
  const isPicked = place.batch !== undefined && picked?.batch === address.batchPosition;
  const selection = isPicked
    ? picked
    : marked && !detail.isPlaceholderData
      ? { batch: address.batchPosition, node: marked }
      : wholeBatch(address.batchPosition);
  const index = recordIndexOf(selection.node);
  const records = useCall('files.records', index === undefined ? null : recordPage(address, index));
  const selected: Selected | undefined = batch && {
    batch,
    node: selection.node,
    record: records.data?.find((record) => record.index === index),
    view: viewFor(batch, selection),
  };

  function select(next: Selection): void {
    setPicked(next);
    go({ ...here, batch: next.batch }, { replace: true });
  }
  // Only the latest lookup's `onSuccess` runs, and none once the panes are gone.
  const lookup = useMutation({ mutationFn: (find: () => Promise<Selection>) => find() });

  function selectBatch(at: number, isKeyPress: boolean): void {
    lookup.reset();
    // Another batch leaves the old selection in place until it has been read, so that nothing flickers.
    if (at === address.batchPosition) setPicked(wholeBatch(at));
    go({ ...here, batch: at }, { replace: isKeyPress });
  }

  function selectLastBatch(): void {
    lookup.mutate(async () => wholeBatch(await batchAtByte(file, batches.sizeBytes)), { onSuccess: select });
  }

  function selectByte(byte: number, view: ByteView): void {
    async function find(): Promise<Selection> {
      if (view === 'decompressed') {
        return { batch: address.batchPosition, node: await nodeInRecords(address, byte), view };
      }
      const batchPosition = await batchAtByte(file, byte);
      return { batch: batchPosition, node: await nodeOnDisk({ ...file, batchPosition }, byte) };
    }
    lookup.mutate(find, { onSuccess: select });
  }

  const list = (
    <BatchList {...props} selected={position} onSelect={selectBatch} onSelectLast={selectLastBatch} />
  );
  const fields = (
    <Loaded query={detail} what={`a batch at ${position}`}>
      {() =>
        selected && (
          <>
            <FieldTree
              key={`${address.batchPosition} ${showSecrets}`}
              address={address}
              selected={selected}
              onSelect={(node) => select({ batch: address.batchPosition, node })}
            />
            {selected.batch.damage && <DamageNote damage={selected.batch.damage} />}
            {mark !== undefined && <PositionNote byte={mark} batch={selected.batch} />}
            {selected.batch.transaction && (
              <TransactionNote place={place} transaction={selected.batch.transaction} />
            )}
          </>
        )
      }
    </Loaded>
  );
  const bytes = (
    <>
      <BytesPane
        address={address}
        replica={replica}
        batches={batches}
        mark={mark}
        onSecrets={setShowSecrets}
        selected={selected}
        onView={(view) => select({ ...selection, view })}
        onPick={selectByte}
      />
      <PaneProblem message={lookup.error?.message} />
    </>
  );
  return (
    <Split
      id="log-panes"
      panes={[
        { name: 'batches', percent: 30.5, minWidth: 200, content: list },
        { name: 'fields', percent: 28.5, minWidth: 200, content: fields },
        { name: 'bytes', percent: 41, minWidth: 240, content: bytes },
      ]}
    />
  );
}
