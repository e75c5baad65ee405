import { compressSync } from 'snappy';
import { describe, expect, test } from 'vitest';
import { InflationError } from '../../src/main/format/compression/codec.ts';
import { compress, decompress } from '../../src/main/format/compression/index.ts';

const MEBIBYTE = 1 << 20;
const text = Buffer.from('the quick brown fox '.repeat(5000));

describe.each(['gzip', 'snappy', 'lz4', 'zstd'] as const)('%s', (codec) => {
  test('stops at the cap on its output', () => {
    const bomb = compress(codec, Buffer.alloc(16 * MEBIBYTE));
    expect(() => decompress(codec, bomb, MEBIBYTE)).toThrow(InflationError);
    expect(decompress(codec, bomb, 32 * MEBIBYTE).length).toBe(16 * MEBIBYTE);
  });

  test('names itself when the bytes are junk', () => {
    expect(() => decompress(codec, Buffer.from('certainly not compressed'))).toThrow(`not valid ${codec}`);
  });
});

test('snappy reads a raw block, and a xerial stream of several', () => {
  const block = compressSync(text);
  const length = Buffer.alloc(4);
  length.writeInt32BE(block.length);
  const stream = Buffer.concat([
    Buffer.from('82534e41505059000000000100000001', 'hex'),
    length,
    block,
    length,
    block,
  ]);
  expect(decompress('snappy', block).equals(text)).toBe(true);
  expect(decompress('snappy', stream).equals(Buffer.concat([text, text]))).toBe(true);
  expect(() => decompress('snappy', Buffer.concat([stream, Buffer.of(0)]))).toThrow('cut short');
});

test('LZ4 with linked blocks is refused, as Kafka refuses it', () => {
  const frame = compress('lz4', text);
  frame[4]! &= ~0x20;
  expect(() => decompress('lz4', frame)).toThrow('linked');
});

test('a zstd frame that declares no size is read, up to the cap', () => {
  // Each block repeats one byte 128 KiB times; bit 0 marks the last.
  const block = (last: number) => Buffer.of(0x02 | last, 0x00, 0x10, 0x61);
  const frame = Buffer.concat([
    Buffer.from('28b52ffd0058', 'hex'),
    ...Array.from({ length: 23 }, () => block(0)),
    block(1),
  ]);
  expect(decompress('zstd', frame).equals(Buffer.alloc(3 * MEBIBYTE, 'a'))).toBe(true);
  expect(() => decompress('zstd', frame, 2 * MEBIBYTE)).toThrow(InflationError);
});

test("a zstd frame that ends inside its header is refused without the engine's words", () => {
  const frame = Buffer.from('28b52ffdd77d6a44a1864d2b00010000', 'hex');
  let reason = '';
  try {
    decompress('zstd', frame);
  } catch (error) {
    reason = String(error);
  }
  expect(reason).not.toContain('out of range');
});
