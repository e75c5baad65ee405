/** Two idempotent producers of numbered records, and the ledger of what they were told. */
import { startClient } from './clients/client.ts';
import type { Soak } from './soak.ts';
import { type Topic, TOPICS } from './topics.ts';

const TICK_MS = 500;
/** For each producer. */
const RECORDS_PER_TICK = { orders: 12, 'by-size': 14, 'by-age': 14, compacted: 14 } as const;
const TOMBSTONE_SHARE = 0.15;
/** A compacted key is in use for a while and then never again, so that old values must survive many passes. */
const KEYS_IN_USE = 200;
const RECORDS_PER_NEW_KEY = 1000;

export interface SentRecord {
  producer: string;
  /** Its place among all that its producer sent. */
  number: number;
  topic: Topic;
  partition: number;
  key: string;
  value: string | null;
  sentAtMs: number;
  /** Set by the acknowledgement. NaN until the producers have finished, if that named none. */
  offset?: number;
}

export interface Ledger {
  /** In the order of sending. */
  records: SentRecord[];
  longestWaitMs: number;
  /** Resolves when both producers have finished. */
  closed: Promise<unknown>;
}

export function startProducers(soak: Soak): Ledger {
  const ledger: Ledger = { records: [], longestWaitMs: 0, closed: Promise.resolve() };
  ledger.closed = Promise.all([produce(soak, 'java', ledger), produce(soak, 'librdkafka', ledger)]).then(() =>
    inferOffsets(ledger.records),
  );
  return ledger;
}

/**
 * librdkafka gives no offset for a record whose reply was lost, if a later batch's reply vouches for it. Such a record
 * is held to the first offset that nobody was given, and the audit then checks it like any other.
 */
function inferOffsets(records: readonly SentRecord[]): void {
  for (const record of records.filter(({ offset }) => Number.isNaN(offset))) {
    const neighbours = records.filter(
      ({ topic, partition }) => topic === record.topic && partition === record.partition,
    );
    const taken = new Set(neighbours.map(({ offset }) => offset));
    record.offset = 0;
    while (taken.has(record.offset)) record.offset++;
  }
}

async function produce(soak: Soak, producer: 'java' | 'librdkafka', ledger: Ledger): Promise<void> {
  const random = soak.newRandom();
  const sent: SentRecord[] = [];
  const client = startClient(soak, producer, ['produce'], ([, number, offset]) => {
    const record = sent[Number(number)]!;
    record.offset = Number(offset);
    ledger.longestWaitMs = Math.max(ledger.longestWaitMs, Date.now() - record.sentAtMs);
  });

  function compose(topic: Topic): SentRecord {
    const number = sent.length;
    const note = Array.from({ length: random.between(2, 20) }, () => random.next().toString(36).slice(2));
    const value = JSON.stringify({ producer, number, note: note.join('-') });
    const common = { producer, number, topic, sentAtMs: Date.now() };
    const { partitions } = TOPICS[topic];
    if (topic !== 'compacted') {
      return { ...common, partition: random.between(0, partitions - 1), key: `${producer}-${number}`, value };
    }
    const account = Math.floor(number / RECORDS_PER_NEW_KEY) + random.between(0, KEYS_IN_USE);
    return {
      ...common,
      partition: account % partitions,
      key: `account-${account}`,
      value: random.chance(TOMBSTONE_SHARE) ? null : value,
    };
  }

  while (soak.isRunning) {
    let lines = '';
    for (const [topic, count] of Object.entries(RECORDS_PER_TICK)) {
      for (let index = 0; index < count; index++) {
        const record = compose(topic as Topic);
        sent.push(record);
        ledger.records.push(record);
        lines += `${[record.number, topic, record.partition, record.key, record.value].join(' ').trim()}\n`;
      }
    }
    client.write(lines);
    await soak.pause(TICK_MS);
  }
  await client.finish();
}
