import { type BuildOptions, buildBatch } from '../../src/main/format/build-batch.ts';
import { readMarker } from '../../src/main/format/control-batch.ts';
import { isControl, isTransactional } from '../../src/main/format/record-batch.ts';
import { readRecords, type StoredRecord } from '../../src/main/format/records.ts';
import { splitBatches } from './batches.ts';
import { fetchFrom, listOffset } from './kafka-calls.ts';
import type { WireClient } from './wire-client.ts';

/** From "key=value", "key" for a tombstone, and "=value" for no key. */
export function keyedBatch(entries: string[], options: BuildOptions & { timestamp?: bigint } = {}) {
  const { timestamp = BigInt(Date.now()) } = options;
  const records = entries.map((entry) => {
    const [key, value] = entry.split('=');
    return {
      timestamp,
      key: key ? Buffer.from(key) : null,
      value: value === undefined ? null : Buffer.from(value),
      headers: [],
    };
  });
  return buildBatch(records, options);
}

export function showRecord({ offset, key, value }: StoredRecord) {
  return `${offset} ${key?.toString() ?? ''}${value === null ? '' : `=${value.toString()}`}`;
}

/** What a client hands to its application from one reply, given the reply's list of aborted transactions. */
export function delivered(
  bytes: Buffer,
  from: bigint,
  aborted: readonly { producerId: bigint; firstOffset: bigint }[],
) {
  let coming = aborted;
  const aborting = new Set<bigint>();
  return splitBatches(bytes).flatMap((batch) => {
    const { header } = batch;
    for (const { producerId, firstOffset } of coming) {
      if (firstOffset <= header.lastOffset) aborting.add(producerId);
    }
    coming = coming.filter(({ firstOffset }) => firstOffset > header.lastOffset);
    if (readMarker(batch)?.commit === false) aborting.delete(header.producerId);
    if (isControl(header) || (isTransactional(header) && aborting.has(header.producerId))) return [];
    return [...readRecords(batch)].filter(({ offset }) => offset >= from);
  });
}

/** Partition 0 from its start, as a consumer at this isolation level gets it. */
export async function consumeRecords(client: WireClient, topic: string, isolationLevel = 0) {
  const records: StoredRecord[] = [];
  for (let fetchOffset = (await listOffset(client, topic, -2n)).offset; ;) {
    const reply = await fetchFrom(client, topic, { fetchOffset }, { isolationLevel });
    if (reply.errorCode !== 0) {
      throw new Error(`Fetching ${topic} at ${fetchOffset} gave error ${reply.errorCode}`);
    }
    const last = splitBatches(reply.records ?? Buffer.alloc(0)).at(-1);
    if (!last) return records;
    records.push(...delivered(reply.records!, fetchOffset, reply.abortedTransactions ?? []));
    fetchOffset = last.header.lastOffset + 1n;
  }
}
