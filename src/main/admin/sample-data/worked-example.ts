/**
 * The partition that docs/storage.md walks through: offsets 0 to 5999 in segments 0 and 5377, with the
 * index entry [2487, 49111]. The batch sizes and the padding are what make those figures come out.
 */
import { buildBatch } from '../../format/build-batch.ts';
import type { Batch } from '../../format/record-batch.ts';

/** Exactly the first segment's size, so that offset 5377 starts the second. */
export const WORKED_EXAMPLE_SEGMENT_BYTES = 107_718;

const FIRST_TIMESTAMP = 1_700_000_000_000n;

/** Records in each batch; `30x6` is six batches of 30. */
const BATCH_SIZES = `
  5 30x6 45 5 30x6 40 5 30x6 40 5 30x6 41 5 30x6 40 5 30x6 40 5 30x6 40 5 30x6 41 5 30x6 40 5 30x6 40 5
  30x6 41 5 2 5 30x5 72 5 30x6 37 5 30x6 37 5 30x6 37 5 30x6 37 5 30x6 37 5 30x6 37 5 12 19 22 22 11 14 11
  17 22 17 17 20 16 22 13 11 17 10 16 16 19 22 22 10 21 17 14 21 22 13 19 11 15 10x3 20 18 10 16 20 13 16
  21 10 18 13 22 17 17 18 13 15 13 20 13 22 17 14 10 16 18 20 11 12 20 21 14 11 21 15 21 21 18 16 18 20 13
  14 14 19 3 10 11 11 15 12 21 22 20 14 14 19 13 19 10 19 20 12 16 20 16 22 21 18 15 18 17 18 14 10 10 15
  17 15 16 16 18 12 18 12 7`;

/** How many dots follow the value at these offsets. */
// prettier-ignore
const PADDING: Record<number, number> = {
  229: 480, 454: 451, 679: 450, 905: 435, 1130: 320, 1355: 225, 1580: 226, 1806: 209, 2031: 225,
  2256: 226, 2482: 209, 2716: 79, 2938: 353, 3160: 353, 3382: 353, 3604: 353, 3826: 353, 4048: 354,
};

export function* workedExampleBatches(): Generator<Batch> {
  let next = 0;
  for (const run of BATCH_SIZES.trim().split(/\s+/)) {
    const [size = 0, times = 1] = run.split('x').map(Number);
    for (let time = 0; time < times; time++) yield numberedBatch(Array.from({ length: size }, () => next++));
  }
}

/** Record N has the value `msg-N`, and comes N seconds after the first. */
export function numberedBatch(offsets: readonly number[]): Batch {
  return buildBatch(
    offsets.map((offset) => ({
      timestamp: FIRST_TIMESTAMP + 1000n * BigInt(offset),
      key: null,
      value: Buffer.from(`msg-${offset}${'.'.repeat(PADDING[offset] ?? 0)}`),
      headers: [],
    })),
  );
}
