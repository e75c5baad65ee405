import type { JobProgress } from '../../shared/api/jobs.ts';
import type { WriteProgress } from '../../shared/api/records/writing.ts';
import { countOf } from '../../shared/text.ts';
import { formatCount } from '../text/numbers.ts';

/** What a job that ended early has left in the topic. */
export function describeWritten(progress: JobProgress | null | undefined): string {
  const { records = 0, unconfirmed = 0 } = (progress ?? {}) as Partial<WriteProgress>;
  const written =
    records === 0 ? 'Nothing was written.' : `${countOf(records, 'record was', 'records were')} written.`;
  if (unconfirmed === 0) return written;
  return `${written} ${formatCount(unconfirmed)} went out unconfirmed, and may yet appear.`;
}
