import type { PartitionSummary } from '../../src/shared/api/cluster.ts';
import { runOrThrow } from '../../test/support/reference-kafka/run.ts';
import type { Product } from './product.ts';

export const RETENTION_BYTES = 131_072;
export const RETENTION_MS = 60_000;
const SMALL_SEGMENTS = { 'segment.bytes': '16384' };

export const TOPICS = {
  /** Kept whole, for the groups and the pipeline to read. */
  orders: { partitions: 4, configs: { 'segment.bytes': '1048576' } },
  /** The pipeline's output. */
  invoices: { partitions: 4, configs: { 'segment.bytes': '262144' } },
  'by-size': { partitions: 2, configs: { ...SMALL_SEGMENTS, 'retention.bytes': `${RETENTION_BYTES}` } },
  'by-age': { partitions: 2, configs: { ...SMALL_SEGMENTS, 'retention.ms': `${RETENTION_MS}` } },
  compacted: { partitions: 2, configs: { ...SMALL_SEGMENTS, 'cleanup.policy': 'compact' } },
};

export type Topic = keyof typeof TOPICS;

export interface StoredRecord {
  partition: number;
  offset: number;
  key: string;
  value: string | null;
}

/** kcat's arguments to print a topic's committed records from its start, as `parseRecord` reads them. */
export function readingArguments(topic: Topic): string[] {
  const settings = ['-X', 'isolation.level=read_committed', '-X', 'check.crcs=true'];
  return ['-C', '-q', '-t', topic, '-o', 'beginning', '-f', '%p %o %k %s\n', ...settings];
}

export function parseRecord([partition, offset, key = '', value]: string[]): StoredRecord {
  return { partition: Number(partition), offset: Number(offset), key, value: value || null };
}

export async function createTopics({ app }: Product): Promise<void> {
  for (const [name, topic] of Object.entries(TOPICS)) await app['topics.create']({ name, ...topic });
}

export async function readTopic({ bootstrap }: Product, topic: Topic): Promise<StoredRecord[]> {
  const output = await runOrThrow('kcat', ['-b', bootstrap, '-e', ...readingArguments(topic)]);
  return output
    .split('\n')
    .filter(Boolean)
    .map((line) => parseRecord(line.split(' ')));
}

export function listPartitions({ app }: Product, topic?: string): Promise<PartitionSummary[]> {
  return app['partitions.list']({ topic, start: 0, limit: 1000 });
}
