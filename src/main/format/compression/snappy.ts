/**
 * Kafka has two snappy framings. librdkafka and franz-go send one raw block; Java and most others
 * send xerial's:  magic:8 version:int32 compatibleVersion:int32 (length:int32 rawBlock)*
 */
import type * as Snappy from 'snappy';
import { type Codec, InflationError, lazyLibrary } from './codec.ts';

const library = lazyLibrary<typeof Snappy>('snappy');
const XERIAL_HEADER = Buffer.from('82534e41505059000000000100000001', 'hex');
const XERIAL_MAGIC = XERIAL_HEADER.subarray(0, 8);
/** Electron does not let a Buffer wrap memory that an addon owns. */
const OPTIONS = { copyOutputData: true };

export const snappy: Codec = {
  compress(plain) {
    const block = library().compressSync(plain, OPTIONS);
    const length = Buffer.alloc(4);
    length.writeInt32BE(block.length);
    return Buffer.concat([XERIAL_HEADER, length, block]);
  },

  decompress(compressed, maxBytes) {
    const blocks = compressed.subarray(0, 8).equals(XERIAL_MAGIC) ? xerialBlocks(compressed) : [compressed];
    if (blocks.reduce((sum, block) => sum + declaredLength(block), 0) > maxBytes) {
      throw new InflationError(maxBytes);
    }
    const parts = blocks.map((block) => library().uncompressSync(block, OPTIONS) as Buffer);
    return parts.length === 1 && parts[0] ? parts[0] : Buffer.concat(parts);
  },
};

function xerialBlocks(stream: Buffer): Buffer[] {
  const blocks: Buffer[] = [];
  for (let position = XERIAL_HEADER.length; position < stream.length;) {
    const start = position + 4;
    if (start > stream.length) throw new Error("a block's length is cut short");
    position = start + stream.readUInt32BE(position);
    if (position > stream.length || position === start) throw new Error('a block has an impossible length');
    blocks.push(stream.subarray(start, position));
  }
  return blocks;
}

/** A raw block begins with its decompressed length, as an unsigned varint. */
function declaredLength(block: Buffer): number {
  let length = 0;
  for (const [index, byte] of block.subarray(0, 5).entries()) {
    length += (byte & 0x7f) * 128 ** index;
    if (byte < 0x80) return length;
  }
  throw new Error('a block does not state its length');
}
