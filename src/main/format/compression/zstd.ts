import zlib from 'node:zlib';
import type * as ZstdWasm from '@bokuweb/zstd-wasm';
import { messageOf } from '../../../shared/errors.ts';
import { type Codec, InflationError, lazyLibrary } from './codec.ts';

/** Node has these from 22.15. */
interface NativeZstd {
  zstdCompressSync(plain: Buffer): Buffer;
  zstdDecompressSync(compressed: Buffer, options: { maxOutputLength: number }): Buffer;
}

const FRAME_MAGIC = 0xfd2fb528;
const DESTINATION_TOO_SMALL = 'code -70';

export const zstd: Codec =
  'zstdDecompressSync' in zlib ? native(zlib as unknown as NativeZstd) : await webAssembly();

function native(library: NativeZstd): Codec {
  return {
    compress: (plain) => library.zstdCompressSync(plain),
    decompress: (compressed, maxOutputLength) => library.zstdDecompressSync(compressed, { maxOutputLength }),
  };
}

async function webAssembly(): Promise<Codec> {
  const library = lazyLibrary<typeof ZstdWasm>('@bokuweb/zstd-wasm')();
  // With an empty event loop, Node waits for the module as it waits to exit, and can hang: see prepareExit.
  // oxlint-disable-next-line no-restricted-globals -- only a real timer holds the real event loop
  const keepBusy = setInterval(() => {}, 1000);
  await library.init().finally(() => clearInterval(keepBusy));
  return {
    compress: (plain) => asBuffer(library.compress(plain)),

    decompress(compressed, maxBytes) {
      // The library allocates whatever the frame declares.
      const declared = declaredContentSize(compressed);
      if (declared !== null && declared > maxBytes) throw new InflationError(maxBytes);
      // Streaming compressors declare nothing, so guess, and grow when the guess is short.
      for (let guess = Math.max(1 << 20, compressed.length * 8); ; guess *= 8) {
        try {
          return asBuffer(library.decompress(compressed, { defaultHeapSize: Math.min(guess, maxBytes) }));
        } catch (error) {
          if (declared !== null || !messageOf(error).endsWith(DESTINATION_TOO_SMALL)) {
            throw new Error('the frame is damaged', { cause: error });
          }
          if (guess >= maxBytes) throw new InflationError(maxBytes);
        }
      }
    },
  };
}

/** RFC 8878, section 3.1.1.1. */
function declaredContentSize(frame: Buffer): number | null {
  if (frame.length < 9 || frame.readUInt32LE(0) !== FRAME_MAGIC) throw new Error('there is no frame header');
  const descriptor = frame.readUInt8(4);
  const singleSegment = (descriptor >> 5) & 1;
  const dictionaryIdBytes = (1 << (descriptor & 3)) >> 1;
  const position = 6 - singleSegment + dictionaryIdBytes;
  if (position + (1 << (descriptor >> 6)) > frame.length) throw new Error('the frame is cut short');
  switch (descriptor >> 6) {
    case 0:
      return singleSegment ? frame.readUInt8(position) : null;
    case 1:
      return frame.readUInt16LE(position) + 256;
    case 2:
      return frame.readUInt32LE(position);
    default:
      return Number(frame.readBigUInt64LE(position));
  }
}

function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}
