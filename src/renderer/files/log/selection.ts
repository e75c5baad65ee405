import type { BatchDetail, ByteRange, Field, RecordDetail } from '../../../shared/api/files.ts';
import type { Tone } from '../../ui/badge.tsx';
import { holds } from '../hex/hex-layout.ts';
import type { BytePaint } from '../hex/hex-view.tsx';
import { damageTone } from './stretch-notes.tsx';
import { type BatchNode, recordIndexOf } from './tree-rows.ts';

export type ByteView = 'disk' | 'decompressed';

export interface Selection {
  /** The batch's position. */
  batch: number;
  node: BatchNode;
  /** Set when the user chose it; otherwise it is the view that holds the node's bytes. */
  view?: ByteView;
}

/** A selection with everything that it refers to. */
export interface Selected {
  batch: BatchDetail;
  node: BatchNode;
  /** The record that `node` is or lies in, once it has been read. */
  record: RecordDetail | undefined;
  view: ByteView;
}

export const HEADER_TONES: Partial<Record<string, Tone>> = {
  baseOffset: 'blue',
  offset: 'blue',
  batchLength: 'violet',
  messageSize: 'violet',
  crc: 'warning',
  baseTimestamp: 'ok',
  maxTimestamp: 'ok',
  timestamp: 'ok',
};

export function viewFor(batch: BatchDetail, { node, view }: Selection): ByteView {
  if (batch.decompressedBytes === null) return 'disk';
  return view ?? (recordIndexOf(node) === undefined ? 'disk' : 'decompressed');
}

export function fieldOf({ batch, node, record }: Selected): Field | undefined {
  if (node.kind === 'header') return batch.fields[node.field];
  return node.kind === 'field' ? record?.fields[node.field] : undefined;
}

export function batchRange(batch: BatchDetail): ByteRange {
  return { start: batch.position, length: batch.sizeBytes };
}

/** What follows the header on disk, compressed or not. */
export function storedRecords(batch: BatchDetail): ByteRange {
  const last = batch.fields.at(-1);
  const start = last ? last.start + last.length : batch.position;
  return { start, length: batch.position + batch.sizeBytes - start };
}

/** Whether the view shows records as they are, which the disk does not for a compressed batch. */
function showsRecords({ batch, view }: Selected): boolean {
  return view === 'decompressed' || batch.compression === 'none';
}

/** The selected node's bytes in the current view; undefined where it has none there. */
export function rangeOf(selected: Selected): ByteRange | undefined {
  const { batch, node, record, view } = selected;
  if (node.kind === 'record' || node.kind === 'field') {
    return showsRecords(selected) ? (fieldOf(selected) ?? record) : storedRecords(batch);
  }
  if (view === 'decompressed') return undefined;
  return node.kind === 'records' ? storedRecords(batch) : (fieldOf(selected) ?? batchRange(batch));
}

export function painterFor(selected: Selected): (byte: number) => BytePaint {
  const { batch, node, record, view } = selected;
  const range = rangeOf(selected);
  const isField = node.kind === 'header' || (node.kind === 'field' && showsRecords(selected));
  const around = node.kind === 'field' && showsRecords(selected) ? record : range;
  return (byte) => {
    if (view === 'disk' && !holds(batchRange(batch), byte)) return { weight: 'faint' };
    const header = view === 'disk' ? batch.fields.find((field) => holds(field, byte)) : undefined;
    const tone = header
      ? HEADER_TONES[header.name]
      : view === 'disk' && batch.damage
        ? damageTone(batch.damage)
        : undefined;
    if (isField && range && holds(range, byte)) return { tone: tone ?? 'accent', weight: 'solid' };
    return { tone: node.kind !== 'batch' && around && holds(around, byte) ? 'accent' : tone };
  };
}
