import { Check, ChevronDown, ChevronRight, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useId, useState } from 'react';
import type { BatchDetail, RecordDetail } from '../../../shared/api/files.ts';
import { usePages } from '../../api/queries.ts';
import { formatBytes } from '../../text/numbers.ts';
import { Badge } from '../../ui/badge.tsx';
import { PaneProblem } from '../../ui/notice.tsx';
import { PayloadText } from '../../ui/payload-text.tsx';
import { rowForKey } from '../../ui/scroll/row-keys.ts';
import { rowIndexes } from '../../ui/scroll/row-window.ts';
import { ScrollArea } from '../../ui/scroll/scroll-area.tsx';
import { useRowScroll } from '../../ui/scroll/use-row-scroll.ts';
import { useChange } from '../../ui/use-change.ts';
import { useSize } from '../../ui/use-size.ts';
import { type BatchAddress, recordSource } from './batch-reads.ts';
import { FieldValueText } from './field-value.tsx';
import { HEADER_TONES, type Selected, storedRecords } from './selection.ts';
import { titleOf } from './stretch-notes.tsx';
import { decodedMarkerPart } from './transaction-parts.tsx';
import { type BatchNode, recordIndexOf, treeRows } from './tree-rows.ts';

const ROW_HEIGHT = 20;
/** The first follows log.css. */
const FIELD_INDENT = 32;
const DEPTH_INDENT = 10;
const LEVELS = { batch: 0, header: 1, records: 1, record: 2, field: 3 };

interface Props {
  address: BatchAddress;
  selected: Selected;
  onSelect: (node: BatchNode) => void;
}

export function FieldTree({ address, selected: { batch, node, record }, onSelect }: Props): ReactNode {
  const id = useId();
  const [open, setOpen] = useState<ReadonlyMap<number, number>>(new Map());
  // A record that was reached with the arrow keys stays closed; one that a seek or a byte names opens.
  const [steppedTo, setSteppedTo] = useState<BatchNode>();
  const rows = treeRows(batch.fields.length, batch.readableRecords, open);
  const viewport = useSize();
  const scroll = useRowScroll(viewport, rows.count, ROW_HEIGHT);
  const [firstRecord = 0, lastRecord = 0] = [scroll.first, scroll.end].map((row) =>
    recordIndexOf(rows.nodeAt(row)),
  );
  const records = usePages(recordSource(address, batch.readableRecords), firstRecord, lastRecord + 1);
  const selectedRow = rows.rowOf(node);

  function setRecordOpen(target: RecordDetail | undefined, isOpen: boolean): void {
    if (!target) return;
    const next = new Map(open);
    if (isOpen) next.set(target.index, target.fields.length);
    else next.delete(target.index);
    setOpen(next);
  }

  useChange(`${JSON.stringify(node)} ${record?.index}`, () => {
    if (node !== steppedTo) setRecordOpen(record, true);
  });
  const rowsToValue =
    node.kind === 'record' && open.has(node.index)
      ? (record?.fields.findLastIndex(({ name, depth }) => name === 'value' || depth) ?? -1) + 1
      : 0;
  useChange(`${selectedRow} ${rowsToValue} ${viewport.height}`, () => {
    if (viewport.height > 0 && selectedRow >= 0) scroll.reveal(selectedRow, selectedRow + rowsToValue);
  });

  function step(next: BatchNode): void {
    setSteppedTo(next);
    onSelect(next);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const row = rowForKey(event, { row: selectedRow, count: rows.count, pageRows: scroll.pageRows });
    if (row !== null) step(rows.nodeAt(row));
    else if (event.altKey) return;
    else if (node.kind === 'field' && event.key === 'ArrowLeft') step({ kind: 'record', index: node.index });
    else if (node.kind === 'record') {
      const isOpen = { ArrowLeft: false, ArrowRight: true, Enter: !open.has(node.index) }[event.key];
      if (isOpen !== undefined) setRecordOpen(record, isOpen);
    }
  }

  return (
    <>
      <div className="pane-header">
        <h2 className="truncate">
          {titleOf(batch)} at {batch.position}
        </h2>
        <ChecksumBadge batch={batch} />
      </div>
      <ScrollArea
        scroll={scroll}
        className="tree keyboard-list"
        role="tree"
        aria-label="Fields"
        aria-activedescendant={
          selectedRow >= scroll.first && selectedRow < scroll.end ? `${id}-${selectedRow}` : undefined
        }
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        {rowIndexes(scroll).map((row) => {
          const rowNode = rows.nodeAt(row);
          const rowRecord = 'index' in rowNode ? records.at(rowNode.index) : undefined;
          const depth = (rowNode.kind === 'field' && rowRecord?.fields[rowNode.field]?.depth) || 0;
          const isOpen = rowNode.kind === 'record' ? open.has(rowNode.index) : undefined;
          return (
            <div
              key={row}
              id={`${id}-${row}`}
              className="row"
              role="treeitem"
              aria-level={LEVELS[rowNode.kind] + depth}
              aria-expanded={isOpen}
              aria-selected={row === selectedRow}
              style={{
                height: ROW_HEIGHT,
                paddingLeft: depth > 0 ? FIELD_INDENT + depth * DEPTH_INDENT : undefined,
              }}
              data-decoded={depth > 0 || undefined}
              onClick={() => {
                if (rowNode.kind === 'record') setRecordOpen(rowRecord, !isOpen);
                step(rowNode);
              }}
            >
              <NodeContent node={rowNode} batch={batch} record={rowRecord} isOpen={isOpen} />
            </div>
          );
        })}
      </ScrollArea>
      <PaneProblem message={(batch.damage ? null : batch.problem) ?? records.error?.message} />
    </>
  );
}

function ChecksumBadge({ batch }: { batch: BatchDetail }): ReactNode {
  if (batch.fields.length === 0 || batch.damage?.kind === 'torn') return null;
  const isValid = batch.fields.every(
    ({ value }) => value.kind !== 'checksum' || value.stored === value.computed,
  );
  return (
    <span className="checksum row push">
      <Badge tone={isValid ? 'ok' : 'danger'} icon={isValid ? Check : X}>
        <span>
          <span className="checksum-word">Checksum </span>
          {isValid ? 'valid' : 'wrong'}
        </span>
      </Badge>
    </span>
  );
}

interface ContentProps {
  node: BatchNode;
  batch: BatchDetail;
  record: RecordDetail | undefined;
  isOpen: boolean | undefined;
}

function NodeContent({ node, batch, record, isOpen }: ContentProps): ReactNode {
  if (node.kind === 'records') {
    return (
      <Line name={batch.fields.length === 0 ? 'bytes' : 'records'}>
        {formatBytes(storedRecords(batch).length)}
        {batch.compression !== 'none' && `, ${batch.compression}`}
      </Line>
    );
  }
  if (node.kind === 'record') {
    return (
      <Line
        mark={isOpen ? <ChevronDown /> : <ChevronRight />}
        name={record ? `offset ${record.offset}` : '…'}
      >
        {record &&
          (isOpen
            ? formatBytes(record.length)
            : (decodedMarkerPart(batch.transaction, 'key') ??
              record.summary ?? <PayloadText payload={record.value} />))}
      </Line>
    );
  }
  const field = 'field' in node ? (node.kind === 'header' ? batch : record)?.fields[node.field] : undefined;
  if (!field) return null;
  const tone = node.kind === 'header' ? HEADER_TONES[field.name] : undefined;
  return (
    <Line mark={tone && <i data-tone={tone} />} name={field.name}>
      {decodedMarkerPart(batch.transaction, field.name) ?? <FieldValueText value={field.value} isBrief />}
    </Line>
  );
}

function Line({ mark, name, children }: { mark?: ReactNode; name: string; children: ReactNode }): ReactNode {
  return (
    <>
      <span className="tree-mark">{mark}</span>
      <span className="tree-name">{name}</span> <span className="mono truncate push">{children}</span>
    </>
  );
}
