/** Holds what the topics have at the end against what the producers were told. */
import type { Ledger, SentRecord } from './producers.ts';
import type { Soak, Workload } from './soak.ts';
import {
  listPartitions,
  readTopic,
  RETENTION_BYTES,
  RETENTION_MS,
  type StoredRecord,
  type Topic,
} from './topics.ts';

const placeOf = ({ partition, offset }: SentRecord | StoredRecord): string => `${partition}@${offset}`;

export function watchLogs(soak: Soak, ledger: Ledger): Workload {
  return {
    done: ledger.closed,
    async audit() {
      const sentTo = (topic: Topic) => ledger.records.filter((record) => record.topic === topic);
      checkAcknowledgements(soak, ledger.records);
      await freezeRetention(soak);
      for (const topic of ['orders', 'by-size', 'by-age'] as const) {
        await checkRetained(soak, topic, sentTo(topic));
      }
      const compaction = await checkCompacted(soak, sentTo('compacted'));
      const waitSeconds = (ledger.longestWaitMs / 1000).toFixed(1);
      return `${ledger.records.length} records were sent, and the slowest waited ${waitSeconds} s. ${compaction}`;
    },
  };
}

/** Each producer's records have rising offsets, and together they leave none out: a gap would be a repeat. */
function checkAcknowledgements(soak: Soak, records: readonly SentRecord[]): void {
  const lastOffsets = new Map<string, number>();
  const offsetsByLog = new Map<string, number[]>();
  for (const { producer, number, topic, partition, offset } of records) {
    const log = `${topic}-${partition}`;
    if (offset === undefined) {
      soak.report('A record was never acknowledged', `${producer}'s ${number} for ${log}`);
      continue;
    }
    if (offset <= (lastOffsets.get(`${producer} ${log}`) ?? -1)) {
      soak.report('Records are out of order', `${producer}'s ${number} is at ${log}@${offset}`);
    }
    lastOffsets.set(`${producer} ${log}`, offset);
    if (!offsetsByLog.has(log)) offsetsByLog.set(log, []);
    offsetsByLog.get(log)!.push(offset);
  }
  for (const [log, offsets] of offsetsByLog) {
    const first = offsets.sort((a, b) => a - b).findIndex((offset, index) => offset !== index);
    if (first >= 0) soak.report('An offset was given twice or to nobody', `${log}, near ${first}`);
  }
}

/** Or the log's start would move while it is read. */
async function freezeRetention({ product: { app } }: Soak): Promise<void> {
  await app['configs.set']({
    resource: { type: 'topic', name: 'by-age' },
    name: 'retention.ms',
    value: '-1',
  });
}

/** Whatever is stored must be what was acknowledged at that offset. */
function checkStored(soak: Soak, topic: Topic, sent: SentRecord[], stored: StoredRecord[]): void {
  const expected = new Map(sent.map((record) => [placeOf(record), record]));
  for (const record of stored) {
    const original = expected.get(placeOf(record));
    expected.delete(placeOf(record));
    if (original?.key === record.key && original.value === record.value) continue;
    soak.report('A record is repeated or misplaced', `${topic}-${placeOf(record)} has ${record.key}`);
  }
}

async function checkRetained(soak: Soak, topic: Topic, sent: SentRecord[]): Promise<void> {
  const stored = await readTopic(soak.product, topic);
  checkStored(soak, topic, sent, stored);
  const present = new Set(stored.map(placeOf));
  const partitions = await listPartitions(soak.product, topic);
  const expiredBeforeMs = Date.now() - RETENTION_MS;
  for (const record of sent) {
    if (record.offset === undefined || present.has(placeOf(record))) continue;
    const { logStartOffset, leader, replicas } = partitions[record.partition]!;
    const sizeBytes = replicas.find(({ broker }) => broker === leader)?.sizeBytes ?? 0;
    const isDue =
      (topic === 'by-size' && sizeBytes >= RETENTION_BYTES) ||
      (topic === 'by-age' && record.sentAtMs < expiredBeforeMs);
    if (isDue && record.offset < (logStartOffset ?? 0)) continue;
    soak.report('An acknowledged record is lost', `${record.key} at ${topic}-${placeOf(record)}`);
  }
  const hasHadTime = soak.lengthMs >= 2 * RETENTION_MS;
  if (topic !== 'orders' && hasHadTime && partitions.some(({ logStartOffset }) => !logStartOffset)) {
    soak.report('Retention deleted nothing', topic);
  }
}

async function checkCompacted(soak: Soak, sent: SentRecord[]): Promise<string> {
  const stored = await readTopic(soak.product, 'compacted');
  checkStored(soak, 'compacted', sent, stored);
  const expected = lastValues(sent.toSorted((a, b) => (a.offset ?? -1) - (b.offset ?? -1)));
  const found = lastValues(stored);
  for (const [key, value] of expected) {
    const last = found.get(key) ?? null;
    if (last !== value) soak.report('A key lacks its last value', `${key} has ${last}, not ${value}`);
  }
  const summary = `Compaction left ${stored.length} of ${sent.length}, for ${expected.size} keys.`;
  if (stored.length > sent.length / 2) soak.report('Compaction removed too little', summary);
  return summary;
}

function lastValues(records: readonly (SentRecord | StoredRecord)[]): Map<string, string | null> {
  return new Map(records.map(({ key, value }) => [key, value]));
}
