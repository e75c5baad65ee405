/** All that is needed to go on with a copy. It names the clusters, and holds no login. */
import { z } from 'zod';
import { COPY_DIRECTIONS, type CopyPlan, type CopyStatus } from '../../../shared/api/copy.ts';
import { CordwoodError } from '../../../shared/errors.ts';

export const JOURNAL_VERSION = 2;

const count = z.int().min(0);
const int64 = z
  .string()
  .regex(/^\d{1,19}$/)
  .transform(BigInt);

const partitionSchema = z.object({
  partition: count,
  /** Source offsets `[from, until)`, fixed by the plan. */
  from: int64,
  until: int64,
  planned: count,
  /** Every wanted record below this source offset is in the target. */
  next: int64,
  /** How many those are, and so the next batch's sequence number. */
  copied: count,
  /** The batches that may have been sent since, each by the source offset that it ends at. Saved before they go. */
  pending: z.array(z.object({ until: int64, records: count })),
  /** The target's end before the copy wrote to it. */
  targetStart: int64,
  found: count.nullable(),
});

export const topicSchema = z.object({
  source: z.string(),
  sourceId: z.string(),
  target: z.string(),
  /** Null until the target is ready, and nothing is written before. */
  targetId: z.string().nullable(),
  /** Null where the target existed. */
  replicationFactor: count.nullable(),
  configs: z.record(z.string(), z.string()),
  /** Take the place of `configs` until the topic is verified. */
  heldConfigs: z.record(z.string(), z.string()),
  changes: z.array(z.string()),
  warnings: z.array(z.string()),
  partitions: z.array(partitionSchema),
});

export const journalSchema = z.object({
  /** Version 1 differs only in having no file for each topic. */
  version: z.literal([1, JOURNAL_VERSION]).transform(() => JOURNAL_VERSION),
  id: z.string(),
  direction: z.enum(COPY_DIRECTIONS),
  bootstrap: z.string(),
  sourceClusterId: z.string(),
  targetClusterId: z.string(),
  startedAtMs: count,
  since: int64.optional(),
  until: int64.optional(),
  append: z.boolean(),
  /** Every run writes under this id, which tells the copy's batches from anybody else's. */
  producerId: int64.nullable(),
  topics: z.array(topicSchema),
});

export type Journal = z.output<typeof journalSchema>;
export type TopicEntry = z.output<typeof topicSchema>;
export type PartitionEntry = z.output<typeof partitionSchema>;

export function isCounted({ partitions }: TopicEntry): boolean {
  return partitions.every(({ found }) => found !== null);
}

export function copiedIn(entries: readonly PartitionEntry[]): number {
  return entries.reduce((sum, { copied }) => sum + copied, 0);
}

export function refuseUnfinished(
  others: readonly Journal[],
  clusterId: string,
  targets: readonly string[],
): void {
  const wanted = new Set(targets);
  for (const { id, targetClusterId, topics } of others) {
    const shared = targetClusterId === clusterId && topics.find(({ target }) => wanted.has(target));
    if (!shared) continue;
    const message = `Copy ${id} into ${shared.target} is unfinished. Resume it, or discard it first.`;
    throw new CordwoodError('refused', message, 'resume');
  }
}

export function planOf({ id, direction, bootstrap, topics }: Journal): CopyPlan {
  return {
    id,
    direction,
    bootstrap,
    topics: topics.map(({ source, target, replicationFactor, configs, changes, warnings, partitions }) => ({
      source,
      target,
      partitionCount: partitions.length,
      replicationFactor,
      records: partitions.reduce((sum, { planned }) => sum + planned, 0),
      configs,
      changes,
      warnings,
    })),
  };
}

export function statusOf({ id, direction, bootstrap, startedAtMs, topics }: Journal): CopyStatus {
  return {
    id,
    direction,
    bootstrap,
    startedAtMs,
    topics: topics.map(({ source, target, targetId, heldConfigs, changes, warnings, partitions }) => ({
      source,
      target,
      heldConfigs: targetId === null ? [] : Object.entries(heldConfigs).map((pair) => pair.join('=')),
      changes,
      warnings,
      partitions: partitions.map(({ partition, planned, copied, next, until, found }) => ({
        partition,
        planned,
        copied,
        nextOffset: next < until ? next : null,
        found,
      })),
    })),
  };
}
