/** Partition folders made to order, and ways to harm them. */
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { crc32, gzipSync } from 'node:zlib';
import { type BuildOptions, buildBatch } from '../../src/main/format/build-batch.ts';
import { buildMarker } from '../../src/main/format/control-batch.ts';
import { assignOffsets } from '../../src/main/format/record-batch.ts';
import { segmentFileName } from '../../src/shared/segment-file-name.ts';

export const named = (offset: number, suffix: Parameters<typeof segmentFileName>[1] = 'log') =>
  segmentFileName(BigInt(offset), suffix);

/** `count` keyed records from `offset` on. */
export function batchAt(
  offset: number,
  count = 1,
  options: BuildOptions & { epoch?: number; value?: string; isKeyless?: boolean } = {},
) {
  const { epoch = 0, value = 'value '.repeat(20) } = options;
  const records = Array.from({ length: count }, (_, at) => ({
    timestamp: BigInt(1_700_000_000_000 + offset + at),
    key: options.isKeyless ? null : Buffer.from(`key-${offset + at}`),
    value: Buffer.from(value),
    headers: [],
  }));
  const batch = buildBatch(records, options);
  assignOffsets(batch, BigInt(offset), epoch);
  return batch.bytes;
}

export const transactionalAt = (offset: number, id: bigint) =>
  batchAt(offset, 1, { transactional: true, producer: { id, epoch: 0, baseSequence: offset } });

export function markerAt(offset: number, producerId: bigint, outcome: 'commit' | 'abort') {
  const marker = buildMarker(
    { producerId, producerEpoch: 0, commit: outcome === 'commit', coordinatorEpoch: 0 },
    BigInt(1_700_000_000_000 + offset),
  );
  assignOffsets(marker, BigInt(offset), 0);
  return marker.bytes;
}

/** One message in format 0 or 1, or a gzip wrapper of several. */
export function legacyAt(magic: 0 | 1, offset: number, count = 1) {
  const message = (at: number, attributes: number, value: Buffer) => {
    const head = Buffer.alloc(magic === 0 ? 26 : 34);
    head.writeBigInt64BE(BigInt(at));
    head.writeInt32BE(head.length + value.length - 12, 8);
    head.set([magic, attributes], 16);
    if (magic === 1) head.writeBigInt64BE(BigInt(1_700_000_000_000 + offset), 18);
    head.writeInt32BE(-1, head.length - 8);
    head.writeInt32BE(value.length, head.length - 4);
    const bytes = Buffer.concat([head, value]);
    bytes.writeUInt32BE(crc32(bytes.subarray(16)), 12);
    return bytes;
  };
  if (count === 1) return message(offset, 0, Buffer.from(`value-${offset}`));
  const inner = Array.from({ length: count }, (_, at) =>
    message(magic === 0 ? offset + at : at, 0, Buffer.from(`value-${offset + at}`)),
  );
  return message(offset + count - 1, 1, gzipSync(Buffer.concat(inner)));
}

/** Writes files by their paths from `folder`, and returns that. */
export function writeFiles(folder: string, files: Record<string, string | Buffer | Buffer[]>) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
    fs.writeFileSync(join(folder, name), Array.isArray(content) ? Buffer.concat(content) : content);
  }
  return folder;
}

export function flip(path: string, position: number, mask = 0xff) {
  const bytes = fs.readFileSync(path);
  bytes[position]! ^= mask;
  fs.writeFileSync(path, bytes);
}

/** All of a partition's segments, end to end. */
export function logBytes(folder: string) {
  const names = fs
    .readdirSync(folder)
    .filter((name) => name.endsWith('.log'))
    .sort();
  return Buffer.concat(names.map((name) => fs.readFileSync(join(folder, name))));
}

export const KRAFT_PROPERTIES = 'version=1\nnode.id=1\ncluster.id=KKKKKKKKKKKKKKKKKKKKKA\n';
export const PARTITION_METADATA = 'version: 0\ntopic_id: TTTTTTTTTTTTTTTTTTTTTA';
