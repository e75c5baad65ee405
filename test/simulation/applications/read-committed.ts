import { ErrorCode } from '../../../src/main/protocol/error-code.ts';
import { FetchApi, type PartitionData } from '../../../src/main/protocol/generated/fetch.ts';
import { type Entry, entryBatchesIn, isSameEntry } from './entries.ts';
import { isVisible, type Ledger } from './ledger.ts';
import type { Program } from './program.ts';

/** One `read_committed` fetch, checked against the ledger. Returns what an application sees, and where to go on. */
export async function readCommitted(program: Program, partition: Ledger, from: number) {
  const { random, journal } = program.stage.world;
  const { topic, index, name } = partition;
  const deletedBelow = partition.deletion.acknowledged;
  const asked = {
    partition: index,
    fetchOffset: BigInt(from),
    partitionMaxBytes: random.pick([200, 600, 1 << 20]),
  };
  const answer = await program.ask({
    api: FetchApi,
    version: 12,
    to: partition,
    request: () => ({ isolationLevel: 1, topics: [{ topic, partitions: [asked] }] }),
    codeOf: ({ responses }) => responses[0]!.partitions[0]!.errorCode,
    expects: [ErrorCode.OFFSET_OUT_OF_RANGE],
  });
  if (!answer) return { records: [], next: from };
  if (answer.code) {
    if (from >= partition.logStart) program.fail(`was refused offset ${from} of ${name}`);
    journal.count('readers below the log start');
    return { records: [], next: partition.logStart };
  }
  if (from < deletedBelow) program.fail(`was served offset ${from} of ${name}, which had been deleted`);

  const { records, next } = filter(answer.responses[0]!.partitions[0]!, from, () =>
    journal.count('filtered batches'),
  );
  const { entries } = partition;
  const stableEnd = partition.stableEndFrom(Math.min(from, partition.logStart));
  if (next > Math.max(from, stableEnd)) {
    program.fail(`read ${name} up to ${next}, past the open transaction at ${stableEnd}`);
  }
  for (const record of records) {
    const entry = entries[record.offset];
    if (!entry || !isSameEntry(record, entry)) {
      program.fail(`saw a stray record at ${record.offset} of ${name}`);
    } else if (!isVisible(entry)) program.fail(`saw uncommitted offset ${record.offset} of ${name}`);
  }
  const seen = new Set(records.map(({ offset }) => offset));
  const missed = entries
    .slice(from, next)
    .find((entry) => isVisible(entry) && !seen.has(entry.offset) && !partition.removability(entry));
  if (missed) program.fail(`was not shown offset ${missed.offset} of ${name}`);
  return { records, next };
}

/** As Java's client does it: a producer counts as aborted from its listed first offset to its next abort marker. */
function filter({ records: bytes, abortedTransactions }: PartitionData, from: number, onSkip: () => void) {
  const ahead = [...(abortedTransactions ?? [])];
  const aborting = new Set<number>();
  const records: Entry[] = [];
  let next = from;
  for (const { entries, endOffset, producerId } of entryBatchesIn(bytes!)) {
    next = Math.max(next, endOffset);
    while (ahead[0] && ahead[0].firstOffset < endOffset) aborting.add(Number(ahead.shift()!.producerId));
    const [first] = entries;
    if (first?.marker === 'abort') aborting.delete(producerId);
    if (!first || first.marker) continue;
    if (first.isTransactional && aborting.has(producerId)) onSkip();
    else records.push(...entries.filter(({ offset }) => offset >= from));
  }
  return { records, next };
}
