import type { Arguments } from '../../../shared/api/calls.ts';
import { type PagedSource, question } from '../../api/queries.ts';
import type { Replica } from '../replica.ts';

const PAGE_BYTES = 4096;

export function fileBytes(
  replica: Replica,
  file: string,
  sizeBytes: number,
  showSecrets?: boolean,
): PagedSource<number> {
  return {
    count: sizeBytes,
    pageSize: PAGE_BYTES,
    page: (start, length) => question('files.bytes', { ...replica, file, start, length, showSecrets }),
  };
}

export function decompressedBytes(batch: Arguments<'files.batch'>, sizeBytes: number): PagedSource<number> {
  return {
    count: sizeBytes,
    pageSize: PAGE_BYTES,
    page: (start, length) => question('files.decompressedBytes', { ...batch, start, length }),
  };
}
