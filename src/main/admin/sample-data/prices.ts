import { buildBatch } from '../../format/build-batch.ts';
import type { Batch } from '../../format/record-batch.ts';

const WOODS = ['oak', 'ash', 'birch', 'beech', 'maple', 'cherry', 'alder', 'larch', 'pine', 'willow'];
const DISCONTINUED = 'willow';
export const PRICE_UPDATES = 400;

/** One update of a price list. Some woods change often and some seldom, so compaction leaves uneven gaps. */
export function priceBatch(index: number, nowMs: number): Batch {
  const isLast = index === PRICE_UPDATES - 1;
  const wood = isLast
    ? DISCONTINUED
    : (WOODS.findLast((_, rank) => index % (rank * rank * 2 + 1) === 0) ?? '');
  const value = isLast
    ? null
    : Buffer.from(JSON.stringify({ centsPerCord: 18_000 + ((index * 7919) % 9000) }));
  const timestamp = BigInt(nowMs - (PRICE_UPDATES - index) * 1000);
  return buildBatch([{ timestamp, key: Buffer.from(wood), value, headers: [] }]);
}
