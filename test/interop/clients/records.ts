/** Each codec's position here is its number in a batch's attributes. */
export const CODECS = ['none', 'gzip', 'snappy', 'lz4', 'zstd'] as const;
export type Codec = (typeof CODECS)[number];

export interface TestRecord {
  timestamp: number;
  key: string | null;
  value: string | null;
  headers: { key: string; value: string | null }[];
}

export interface ConsumedRecord extends TestRecord {
  offset: number;
}

export interface TopicPartition {
  topic: string;
  partition: number;
}

/** Young enough for retention to spare. */
export const FIRST_TIMESTAMP = Date.now() - 12 * 3_600_000;

/**
 * Records a second apart, with null keys, null values and text beyond ASCII among them. Keys and values
 * repeat themselves, because librdkafka sends a batch uncompressed unless compression shrinks it.
 */
export function sampleRecords(count: number): TestRecord[] {
  return Array.from({ length: count }, (_, index) => ({
    timestamp: FIRST_TIMESTAMP + index * 1000,
    key: index % 7 === 3 ? null : `${'key-'.repeat(30)}${index}`,
    value: index % 7 === 5 ? null : `${index} ${'cordwood 薪 '.repeat(30)}`,
    headers: [
      { key: 'origin', value: 'forêt' },
      { key: 'trace', value: 'abc' },
    ],
  }));
}

export function withOffsets(records: readonly TestRecord[]): ConsumedRecord[] {
  return records.map((record, offset) => ({ ...record, offset }));
}
