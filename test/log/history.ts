import { buildBatch } from '../../src/main/format/build-batch.ts';
import { COMPRESSIONS } from '../../src/main/format/record-batch.ts';
import type { StoredRecord } from '../../src/main/format/records.ts';
import { appendAsLeader, appendMarker } from '../../src/main/log/leader-append.ts';
import type { PartitionLog } from '../../src/main/log/partition-log.ts';
import type { Random } from '../simulation/random.ts';

export interface Written extends StoredRecord {
  fate: 'committed' | 'aborted' | 'open';
  compression: string;
  /** When a compaction may drop this tombstone. */
  horizonMs?: number;
}

interface Producer {
  id: bigint;
  epoch: number;
  baseSequence: number;
  open: Written[];
}

/** Writes random keyed records, plain, idempotent and in interleaved transactions, and remembers them. */
export class History {
  records: Written[] = [];
  leaderEpoch = 0;
  /** The last is idempotent, and the others transactional. */
  private readonly producers: Producer[] = [1n, 2n, 3n].map((id) => ({
    id,
    epoch: 0,
    baseSequence: 0,
    open: [],
  }));

  constructor(
    private readonly random: Random,
    private readonly keyCount: number,
  ) {}

  step(log: PartitionLog, nowMs: number, electionChance = 0.04) {
    const { random } = this;
    const producer = random.chance(0.25) ? undefined : random.pick(this.producers);
    if (random.chance(electionChance)) this.leaderEpoch++;
    if (producer?.open.length && random.chance(0.45)) this.end(log, producer, random.chance(0.6));
    else this.write(log, nowMs, producer);
  }

  endAll(log: PartitionLog) {
    for (const producer of this.producers) {
      if (producer.open.length > 0) this.end(log, producer, this.random.chance(0.5));
    }
  }

  private write(log: PartitionLog, nowMs: number, producer: Producer | undefined) {
    const { random } = this;
    const transactional = producer !== undefined && producer !== this.producers.at(-1);
    const compression = random.pick(COMPRESSIONS)!;
    const records = Array.from({ length: random.between(1, 8) }, (_, index) => {
      const offset = log.logEndOffset + BigInt(index);
      const key = random.between(0, this.keyCount);
      return {
        offset,
        timestamp: BigInt(nowMs - random.between(0, 5000)),
        // The empty key is a key, and long ones differ only at their end.
        key: Buffer.from(key === 0 ? '' : `${key % 5 === 0 ? 'long'.repeat(20) : 'k'}${key}`),
        value: random.chance(0.2) ? null : Buffer.from(random.chance(0.1) ? '' : `v${offset}`),
        headers: random.chance(0.2) ? [{ key: 'h', value: Buffer.from(`${offset}`) }] : [],
        fate: transactional ? 'open' : 'committed',
        compression,
      } satisfies Written;
    });
    appendAsLeader(
      log,
      buildBatch(records, { compression, transactional, ...(producer && { producer }) }),
      this.leaderEpoch,
    );
    this.records.push(...records);
    if (producer) producer.baseSequence += records.length;
    if (transactional) producer.open.push(...records);
  }

  private end(log: PartitionLog, producer: Producer, commit: boolean) {
    // A timeout's abort raises the epoch.
    if (!commit && this.random.chance(0.3)) {
      Object.assign(producer, { epoch: producer.epoch + 1, baseSequence: 0 });
    }
    appendMarker(
      log,
      { producerId: producer.id, producerEpoch: producer.epoch, commit, coordinatorEpoch: 0 },
      this.leaderEpoch,
    );
    for (const record of producer.open.splice(0)) record.fate = commit ? 'committed' : 'aborted';
  }
}

export function showFully({ offset, timestamp, key, value, headers }: StoredRecord) {
  const extra = headers.map((header) => `${header.key}:${String(header.value)}`).join();
  return `${offset} at ${timestamp} ${String(key)}=${String(value)} ${extra}`;
}

/** What an application holds after reading these records. */
export function tableOf(records: readonly StoredRecord[]) {
  const table = new Map<string, string>();
  for (const { key, value, offset } of records) {
    if (value === null) table.delete(String(key));
    else table.set(String(key), `${offset} ${value.toString()}`);
  }
  return table;
}
