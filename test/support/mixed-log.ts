/** Segments as brokers from 0.8 on wrote them, built here byte by byte. */
import { crc32 } from '@node-rs/crc32';
import { buildBatch } from '../../src/main/format/build-batch.ts';
import { compress } from '../../src/main/format/compression/index.ts';
import { assignOffsets, COMPRESSIONS } from '../../src/main/format/record-batch.ts';
import type { Compression } from '../../src/shared/api/files.ts';

export const FIRST_LOG = '00000000000000000000.log';

export const timeOf = (offset: number) => 1_700_000_000_000n + 1000n * BigInt(offset);

function message(magic: number, offset: number, timestamp: bigint, value: Buffer, attributes = 0) {
  const start = magic === 0 ? 18 : 26;
  const bytes = Buffer.concat([Buffer.alloc(start + 8), value]);
  bytes.writeBigInt64BE(BigInt(offset));
  bytes.writeInt32BE(bytes.length - 12, 8);
  bytes.set([magic, attributes], 16);
  if (magic === 1) bytes.writeBigInt64BE(timestamp, 18);
  bytes.writeInt32BE(-1, start);
  bytes.writeInt32BE(value.length, start + 4);
  bytes.writeUInt32BE(crc32(bytes.subarray(16)), 12);
  return bytes;
}

/** Record N has the value `msg-N`. In formats 0 and 1, plain records are an entry each, and offsets may skip. */
export function entriesOf(magic: number, compression: Compression, offsets: number[]): Buffer[] {
  const [first = 0, last = 0] = [offsets[0], offsets.at(-1)];
  if (magic === 2) {
    const records = offsets.map((offset) => ({
      timestamp: timeOf(offset),
      key: null,
      value: Buffer.from(`msg-${offset}`),
      headers: [],
    }));
    const batch = buildBatch(records, { compression });
    assignOffsets(batch, BigInt(first), 0);
    return [batch.bytes];
  }
  const shift = magic === 1 && compression !== 'none' ? first : 0;
  const inner = offsets.map((offset) =>
    message(magic, offset - shift, timeOf(offset), Buffer.from(`msg-${offset}`)),
  );
  if (compression === 'none') return inner;
  return [
    message(
      magic,
      last,
      timeOf(last),
      compress(compression, Buffer.concat(inner)),
      COMPRESSIONS.indexOf(compression),
    ),
  ];
}

/** Offsets 0 to 38: three records for each codec of each format. Format 1 starts at 12, and format 2 at 24. */
export function mixedEntries(): Buffer[] {
  let next = 0;
  return [0, 1, 2].flatMap((magic) =>
    COMPRESSIONS.slice(0, magic === 2 ? 5 : 4).flatMap((compression) =>
      entriesOf(magic, compression, [next++, next++, next++]),
    ),
  );
}

export function startsOf(entries: Buffer[]): number[] {
  let end = 0;
  return entries.map(({ length }) => (end += length) - length);
}

/** A batch of KRaft's metadata that sets each of a broker's settings. */
export function brokerSettings(
  offset: number,
  settings: Record<string, string>,
  compression: Compression = 'none',
) {
  const text = (value: string) => Buffer.concat([Buffer.of(value.length + 1), Buffer.from(value)]);
  const records = Object.entries(settings).map(([name, value]) => ({
    timestamp: timeOf(offset),
    key: null,
    value: Buffer.concat([Buffer.of(1, 4, 0, 4), text('1'), text(name), text(value), Buffer.of(0)]),
    headers: [],
  }));
  const batch = buildBatch(records, { compression });
  assignOffsets(batch, BigInt(offset), 0);
  return batch.bytes;
}

/** As a producer snapshot holds it. */
export const PRODUCER = {
  producerId: 7n,
  producerEpoch: 1,
  lastSequence: 4,
  lastOffset: 38n,
  offsetDelta: 2,
  timestamp: timeOf(38),
  coordinatorEpoch: -1,
  currentTxnFirstOffset: 36n,
};
