/** What a cluster holds, as a snapshot's manifest and a replacement's plan both store it. */
import { parse, stringify } from 'lossless-json';
import { z } from 'zod';
import { MAX_BROKERS, MAX_PARTITIONS } from '../../../shared/limits.ts';
import { MAX_INT64 } from '../../../shared/offsets.ts';
import { topicNameProblem } from '../../../shared/topic-name.ts';

/** Leaves room for a billion elections before an epoch overflows. */
export const MAX_LEADER_EPOCH = 2 ** 30;
const FILE_NAME = /^(\d{20}\.(log|index|timeindex|txnindex|snapshot)|leader-epoch-checkpoint)$/;

const count = z.int().nonnegative();
const offset = z
  .union([z.int(), z.bigint()])
  .transform((value) => BigInt(value))
  .pipe(z.bigint().nonnegative().max(MAX_INT64));
const settings = z.record(z.string(), z.string());

const partition = z.object({
  index: count.max(MAX_PARTITIONS),
  replicas: z.array(count).min(1).max(MAX_BROKERS),
  leaderEpoch: z.int().min(-1).max(MAX_LEADER_EPOCH),
  logStartOffset: offset,
  logEndOffset: offset,
  cleanedBelow: offset,
  files: z.record(z.string().regex(FILE_NAME), z.object({ sizeBytes: count })),
});

const topic = z.object({
  id: z.string().regex(/^[\w-]{22}$/),
  name: z.string().refine((name) => topicNameProblem(name) === null, 'Not a topic name'),
  configs: settings,
  partitions: z.array(partition).min(1),
});

export const contentsSchema = z.object({
  topics: z.array(topic),
  configs: z.array(z.object({ resource: z.enum(['broker', 'group']), name: z.string(), values: settings })),
  producerIdsReservedBelow: count,
});

export type Contents = z.infer<typeof contentsSchema>;
export type StoredPartition = z.infer<typeof partition>;
export type StoredFiles = StoredPartition['files'];

/** Whether a copy of a log has a file of this name. */
export function isLogFile(name: string): boolean {
  return FILE_NAME.test(name);
}

export function emptyPartition(index: number, replicas: readonly number[]): StoredPartition {
  const offsets = { logStartOffset: 0n, logEndOffset: 0n, cleanedBelow: 0n };
  return { index, replicas: [...replicas], leaderEpoch: -1, ...offsets, files: {} };
}

export function formatContents(contents: Contents): string {
  return `${stringify(contents)}\n`;
}

/** Reads 64-bit numbers exactly. Empty for anything but a JSON object. */
export function parseContents(text: string): Record<string, unknown> {
  const toNumber = (digits: string): number | bigint =>
    Number(digits) <= Number.MAX_SAFE_INTEGER ? Number(digits) : BigInt(digits);
  try {
    return { ...(parse(text.trim(), null, toNumber) as object) };
  } catch {
    return {};
  }
}

/** The value, or a clause that says what is wrong with it. */
export function checkShape<Schema extends z.ZodType<Contents>>(
  schema: Schema,
  value: unknown,
): z.infer<Schema> | string {
  const { data, error } = schema.safeParse(value);
  const issue = error?.issues[0];
  return data ?? `${issue?.path.join('.')} is wrong (${issue?.message})`;
}
