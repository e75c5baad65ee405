import { gunzipSync, gzipSync } from 'node:zlib';
import type { Compression } from '../../../shared/api/files.ts';
import { messageOf } from '../../../shared/errors.ts';
import { errorCodeOf } from '../../system/disk.ts';
import { FormatError } from '../format-error.ts';
import { type Codec, InflationError } from './codec.ts';
import { lz4 } from './lz4.ts';
import { snappy } from './snappy.ts';
import { zstd } from './zstd.ts';

const MAX_DECOMPRESSED_BYTES = 128 * 1024 * 1024;

const codecs: Record<Compression, Codec> = {
  none: { compress: (plain) => plain, decompress: (plain) => plain },
  gzip: {
    compress: (plain) => gzipSync(plain),
    decompress: (compressed, maxOutputLength) => gunzipSync(compressed, { maxOutputLength }),
  },
  snappy,
  lz4,
  zstd,
};

export function compress(compression: Compression, plain: Buffer): Buffer {
  return codecs[compression].compress(plain);
}

/** Throws `FormatError` for bytes that the codec cannot read. */
export function decompress(
  compression: Compression,
  bytes: Buffer,
  maxBytes = MAX_DECOMPRESSED_BYTES,
): Buffer {
  try {
    return codecs[compression].decompress(bytes, maxBytes);
  } catch (error) {
    if (error instanceof InflationError) throw error;
    if (errorCodeOf(error) === 'ERR_BUFFER_TOO_LARGE') throw new InflationError(maxBytes);
    throw new FormatError(`the records are not valid ${compression}: ${messageOf(error)}`);
  }
}
