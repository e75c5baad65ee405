/** Batches of under 1 MiB that inflate to 1 GB, or as far as their codec can. */
import { gzipSync } from 'node:zlib';
import { compress } from '../../src/main/format/compression/index.ts';
import {
  BATCH_HEADER_BYTES,
  BatchField,
  COMPRESSIONS,
  sealBatch,
} from '../../src/main/format/record-batch.ts';
import type { Compression } from '../../src/shared/api/files.ts';
import { batchOf } from '../support/batches.ts';
import { hex } from '../support/values.ts';

const MIB = 2 ** 20;
const repeated = (piece: Buffer, times: number) => Buffer.alloc(piece.length * times, piece);

/** Each block of four bytes stands for 128 KiB of zeros. */
const zstdZeros = (header: string) =>
  Buffer.concat([hex(`28b52ffd ${header}`), repeated(hex('020010 00'), 8191), hex('030010 00')]);

function batchAround(compression: Compression, records: Buffer) {
  const bytes = Buffer.concat([batchOf(['x']).bytes.subarray(0, BATCH_HEADER_BYTES), records]);
  bytes.writeInt16BE(COMPRESSIONS.indexOf(compression), BatchField.attributes);
  return sealBatch(bytes).bytes;
}

export const BOMBS = {
  gzip: () => batchAround('gzip', repeated(gzipSync(Buffer.alloc(4 * MIB)), 240)),
  // It cannot inflate more than some twenty times, so the size is only declared.
  snappy: () => batchAround('snappy', hex('8080808004 0000')),
  lz4: () => batchAround('lz4', compress('lz4', Buffer.alloc(200 * MIB))),
  'zstd that declares its size': () => batchAround('zstd', zstdZeros('80 38 00000040')),
  'zstd that declares none': () => batchAround('zstd', zstdZeros('00 38')),
};
