import './log.css';
import { useMutation } from '@tanstack/react-query';
import { Inbox } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useCall } from '../../api/queries.ts';
import { go } from '../../navigation/router.ts';
import { Loaded, Notice, PaneProblem } from '../../ui/notice.tsx';
import { Split } from '../../ui/split.tsx';
import type { SegmentProps } from '../replica.ts';
import { BatchList } from './batch-list.tsx';
import { batchAtByte, nodeInRecords, nodeOnDisk, recordPage } from './batch-reads.ts';
import { BytesPane } from './bytes-pane.tsx';
import { FieldTree } from './field-tree.tsx';
import { type ByteView, type Selected, type Selection, viewFor } from './selection.ts';
import { TransactionNote } from './transaction-parts.tsx';
import { recordIndexOf } from './tree-rows.ts';

interface Props extends SegmentProps {
  highWatermark: bigint | null;
}

export function LogView(props: Props): ReactNode {
  if (props.segment.sizeBytes > 0) return <LinkedPanes {...props} />;
  return (
    <div className="pane">
      <Notice icon={Inbox} title="This segment is empty">
        Press Produce to write a record, or take a snippet from “Connect a client”. Batches appear here as
        they are written.
      </Notice>
    </div>
  );
}

/** The batch list, the field tree and the bytes, which share one selection. Its batch is in the route. */
function LinkedPanes({ place, replica, segment, hit, highWatermark }: Props): ReactNode {
  const file = { ...replica, segment: segment.baseOffset };
  const found = hit?.record;
  const position = place.batch ?? found?.batchPosition ?? 0;
  const detail = useCall('files.batch', { ...file, batchPosition: position }, { keepPrevious: true });
  const batch = detail.data;
  const address = { ...file, batchPosition: batch?.position ?? position };

  function wholeBatch(at: number): Selection {
    return {
      batch: at,
      node: found?.batchPosition === at ? { kind: 'record', index: found.index } : { kind: 'batch' },
    };
  }
  const [picked, setPicked] = useState<Selection>();
  const isPicked = place.batch !== undefined && picked?.batch === address.batchPosition;
  const selection = isPicked ? picked : wholeBatch(address.batchPosition);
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
    go({ ...place, segment: segment.baseOffset, batch: next.batch }, { replace: true });
  }
  // Only the latest lookup's `onSuccess` runs, and none once the panes are gone.
  const lookup = useMutation({ mutationFn: (find: () => Promise<Selection>) => find() });

  function selectBatch(at: number, isKeyPress: boolean): void {
    lookup.reset();
    // Another batch leaves the old selection in place until it has been read, so that nothing flickers.
    if (at === address.batchPosition) setPicked(wholeBatch(at));
    go({ ...place, segment: segment.baseOffset, batch: at }, { replace: isKeyPress });
  }

  function selectLastBatch(): void {
    lookup.mutate(async () => wholeBatch(await batchAtByte(file, segment.sizeBytes)), { onSuccess: select });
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

  const batches = (
    <BatchList
      {...{ place, replica, segment, hit, highWatermark }}
      selected={position}
      onSelect={selectBatch}
      onSelectLast={selectLastBatch}
    />
  );
  const fields = (
    <Loaded query={detail} what={`a batch at ${position}`}>
      {() =>
        selected && (
          <>
            {' '}
            <FieldTree
              key={address.batchPosition}
              address={address}
              selected={selected}
              onSelect={(node) => select({ batch: address.batchPosition, node })}
            />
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
        segmentBytes={segment.sizeBytes}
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
        { name: 'batches', percent: 30.5, minWidth: 200, content: batches },
        { name: 'fields', percent: 28.5, minWidth: 200, content: fields },
        { name: 'bytes', percent: 41, minWidth: 240, content: bytes },
      ]}
    />
  );
}
