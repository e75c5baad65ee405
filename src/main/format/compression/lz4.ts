/**
 * The LZ4 frame, little-endian:
 *
 *   magic:4 flags:1 blockDescriptor:1 [contentSize:8] [dictionaryId:4] headerChecksum:1
 *   (size:4 block [checksum:4])* 0:4 [contentChecksum:4]
 *
 * The library has no cap on its output, so the frame is walked first to bound it.
 */
import type * as Lz4 from 'lz4-napi';
import { type Codec, InflationError, lazyLibrary } from './codec.ts';

const library = lazyLibrary<typeof Lz4>('lz4-napi');
const FRAME_MAGIC = 0x184d2204;
const Flag = {
  dictionaryId: 0x01,
  contentChecksum: 0x04,
  contentSize: 0x08,
  blockChecksums: 0x10,
  independent: 0x20,
};
const STORED_BLOCK = 0x80000000;
const MAX_RATIO = 255;

export const lz4: Codec = {
  compress: (plain) => library().compressFrameSync(plain),

  decompress(compressed, maxBytes) {
    const { length, maxOutputBytes } = measureFrame(compressed);
    if (maxOutputBytes > maxBytes) throw new InflationError(maxBytes);
    // The collector is slow to notice an addon's memory. With a copy, it finds the original dead soon after.
    return Buffer.from(library().decompressFrameSync(compressed.subarray(0, length)));
  },
};

function measureFrame(frame: Buffer): { length: number; maxOutputBytes: number } {
  if (frame.length < 11 || frame.readUInt32LE(0) !== FRAME_MAGIC) throw new Error('there is no frame header');
  const flags = frame.readUInt8(4);
  if (!(flags & Flag.independent)) throw new Error('its blocks are linked, which Kafka cannot read');
  const maxBlockBytes = 1 << (8 + 2 * ((frame.readUInt8(5) >> 4) & 7));

  let position = descriptorEnd(flags) + 1;
  let maxOutputBytes = 0;
  while (position + 4 <= frame.length) {
    const word = frame.readUInt32LE(position);
    position += 4;
    if (word === 0) return { length: position + (flags & Flag.contentChecksum ? 4 : 0), maxOutputBytes };
    const size = word % STORED_BLOCK;
    maxOutputBytes += word >= STORED_BLOCK ? size : Math.min(maxBlockBytes, size * MAX_RATIO);
    position += size + (flags & Flag.blockChecksums ? 4 : 0);
  }
  throw new Error('the frame is cut short');
}

/** Under message format 0, Kafka took the header's checksum over the wrong bytes. This is a copy with the right one. */
export function mendHeaderChecksum(frame: Buffer): Buffer {
  const position = descriptorEnd(frame[4] ?? 0);
  const mended = Buffer.from(frame);
  if (position < frame.length) mended[position] = shortXxHash32(frame.subarray(4, position)) >>> 8;
  return mended;
}

function descriptorEnd(flags: number): number {
  return 6 + (flags & Flag.contentSize ? 8 : 0) + (flags & Flag.dictionaryId ? 4 : 0);
}

/** xxHash32 with seed 0, for fewer than 16 bytes. */
function shortXxHash32(bytes: Buffer): number {
  const [p1, p2, p3, p4, p5] = [0x9e3779b1, 0x85ebca77, 0xc2b2ae3d, 0x27d4eb2f, 0x165667b1] as const;
  const rotate = (value: number, bits: number): number => (value << bits) | (value >>> (32 - bits));
  let hash = p5 + bytes.length;
  let at = 0;
  for (; at + 4 <= bytes.length; at += 4) {
    hash = Math.imul(rotate(hash + Math.imul(bytes.readInt32LE(at), p3), 17), p4);
  }
  for (const byte of bytes.subarray(at)) hash = Math.imul(rotate(hash + Math.imul(byte, p5), 11), p1);
  hash = Math.imul(hash ^ (hash >>> 15), p2);
  hash = Math.imul(hash ^ (hash >>> 13), p3);
  return hash ^ (hash >>> 16);
}
