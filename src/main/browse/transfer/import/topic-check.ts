/** What a topic would refuse of a file's records, and what it would do to them. */
import type { ImportOptions } from '../../../../shared/api/records/transfer.ts';
import { countOf } from '../../../../shared/text.ts';
import type { WriteTarget } from '../../../cluster/write-control.ts';
import { findProblem, type RecordProblem } from '../../write/record-problem.ts';
import { badLine } from './problems.ts';
import type { FileRecord } from './reader.ts';
import type { Recurring, Remarks } from './remarks.ts';

const DAY_MS = 86_400_000n;
/** From 2001 to 2286 as seconds, and a few months of 1970 as milliseconds. */
const LIKE_SECONDS = { from: 10n ** 9n, until: 10n ** 10n };

const WAYS_OUT: Record<RecordProblem['field'], { advice: string; field?: keyof ImportOptions }> = {
  partition: { advice: 'Add partitions, or let the keys choose them.', field: 'byKey' },
  key: { advice: 'Give it one, or choose where keys come from.', field: 'key' },
  timestamp: { advice: 'Change that, or stamp the records now.', field: 'stampNow' },
  value: { advice: 'Raise the limit, or remove the record.' },
};

const REPLACED: Recurring = {
  subject: ['timestamp', 'timestamps'],
  rest: "will be replaced by the broker's time, since the topic's message.timestamp.type is LogAppendTime",
};
const IN_SECONDS: Recurring = {
  subject: ['timestamp lies', 'timestamps lie'],
  rest: 'in 1970, and may be in seconds where Kafka counts milliseconds',
};

export function checkRecord(target: WriteTarget, record: FileRecord): void {
  const problem = findProblem(target, record);
  if (!problem) return;
  if (problem.isOffline) throw badLine(record.line, problem.message);
  const { advice, field } = WAYS_OUT[problem.field];
  throw badLine(record.line, `${problem.message} ${advice}`, field);
}

/** "Soon" is within a day, or within half of a shorter retention. */
export function timestampWatch(
  { topic, retentionMs, logAppendTime }: WriteTarget,
  remarks: Remarks,
): (record: FileRecord) => void {
  const soonMs = (retentionMs ?? 0n) / 2n < DAY_MS ? (retentionMs ?? 0n) / 2n : DAY_MS;
  const safeFrom = retentionMs === null ? 0n : BigInt(Date.now()) - retentionMs + soonMs;
  const expiring: Recurring = {
    subject: ['record is', 'records are'],
    rest: `so old that retention may soon delete what is imported: ${topic} keeps records for ${describeSpan(retentionMs ?? 0n)}`,
    advice: 'Raise its retention.ms, or stamp the records now.',
    field: 'stampNow',
  };
  return ({ line, timestamp }) => {
    if (timestamp === null) return;
    if (logAppendTime) return remarks.count(REPLACED, line);
    if (timestamp >= LIKE_SECONDS.from && timestamp < LIKE_SECONDS.until) remarks.count(IN_SECONDS, line);
    // Without a timestamp, retention goes by the file's own time.
    if (timestamp >= 0n && timestamp < safeFrom) remarks.count(expiring, line);
  };
}

function describeSpan(ms: bigint): string {
  const units = [
    ['day', DAY_MS],
    ['hour', 3_600_000n],
    ['minute', 60_000n],
    ['second', 1000n],
  ] as const;
  const [name, size] = units.find(([, unitMs]) => ms >= unitMs && ms % unitMs === 0n) ?? ['millisecond', 1n];
  return countOf(ms / size, name);
}
