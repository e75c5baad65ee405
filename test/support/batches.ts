import { type BuildOptions, buildBatch } from '../../src/main/format/build-batch.ts';
import { type Batch, readBatchSize, toBatch } from '../../src/main/format/record-batch.ts';
import { readRecords } from '../../src/main/format/records.ts';

export function batchOf(values: string[], options: BuildOptions & { timestamp?: bigint } = {}): Batch {
  const { timestamp = 1_700_000_000_000n } = options;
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
