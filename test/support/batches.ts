import { type BuildOptions, buildBatch } from '../../src/main/format/build-batch.ts';
import { type Batch, readBatchSize, toBatch } from '../../src/main/format/record-batch.ts';
import { readRecords } from '../../src/main/format/records.ts';

/** Alike for every batch of a run, and young enough for retention to spare. */
const RECENT = BigInt(Date.now() - 3_600_000);

export function batchOf(values: string[], options: BuildOptions & { timestamp?: bigint } = {}): Batch {
  const { timestamp = RECENT } = options;
  const records = values.map((value) => ({ timestamp, key: null, value: Buffer.from(value), headers: [] }));
  return buildBatch(records, options);
}

export function splitBatches(bytes: Buffer): Batch[] {
  const batches = [];
  for (let position = 0; position < bytes.length; position += readBatchSize(bytes, position)) {
    batches.push(toBatch(bytes.subarray(position, position + readBatchSize(bytes, position))));
  }
  return batches;
}

export function valuesIn(bytes: Buffer | null): string[] {
  return splitBatches(bytes ?? Buffer.alloc(0)).flatMap((batch) =>
    [...readRecords(batch)].map(({ value }) => String(value)),
  );
}
