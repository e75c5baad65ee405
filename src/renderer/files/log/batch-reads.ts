import type { Arguments } from '../../../shared/api/calls.ts';
import type { RecordDetail } from '../../../shared/api/files.ts';
import { ask, type PagedSource, question } from '../../api/queries.ts';
import { holds } from '../hex/hex-layout.ts';
import type { BatchNode } from './tree-rows.ts';

export type BatchAddress = Arguments<'files.batch'>;

const PAGE_RECORDS = 64;

export function recordPage(batch: BatchAddress, index: number): Arguments<'files.records'> {
  return { ...batch, start: index - (index % PAGE_RECORDS), limit: PAGE_RECORDS };
}

export function recordSource(batch: BatchAddress, count: number): PagedSource<RecordDetail> {
  return {
    count,
    pageSize: PAGE_RECORDS,
    page: (start) => question('files.records', recordPage(batch, start)),
  };
}

/** The position of the batch that holds a byte of the `.log`. */
export async function batchAtByte(
  file: Omit<BatchAddress, 'batchPosition' | 'showSecrets'>,
  byte: number,
): Promise<number> {
  const { batches } = await ask('files.batches', { ...file, position: byte, before: 0, after: 0 });
  return batches[0]?.position ?? 0;
}

/** The smallest part of a batch that holds a byte of the `.log`. */
export async function nodeOnDisk(address: BatchAddress, byte: number): Promise<BatchNode> {
  const batch = await ask('files.batch', address);
  const field = batch.fields.findIndex((candidate) => holds(candidate, byte));
  if (field >= 0) return { kind: 'header', field };
  if (batch.fields.length === 0) return { kind: 'batch' };
  return batch.compression === 'none' ? nodeInRecords(address, byte) : { kind: 'records' };
}

/** `byte` is counted as the batch's records count theirs. */
export async function nodeInRecords(address: BatchAddress, byte: number): Promise<BatchNode> {
  const index = await ask('files.recordAtByte', { ...address, byte });
  if (index === null) return { kind: 'records' };
  const records = await ask('files.records', recordPage(address, index));
  const field =
    records
      .find((record) => record.index === index)
      ?.fields.findIndex((candidate) => holds(candidate, byte)) ?? -1;
  return field < 0 ? { kind: 'record', index } : { kind: 'field', index, field };
}
