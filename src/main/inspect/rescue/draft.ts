import { randomBytes } from 'node:crypto';
import { dirname, join, resolve } from 'node:path';

/** In the new folder, beside the partitions. Kafka ignores it. */
export const REPORT_FILE = 'rescue-report.json';

/** Where a rescue is written until it is whole: beside `out`, so that one rename finishes it. */
export function draftFor(out: string): string {
  return join(dirname(resolve(out)), `cordwood-unfinished-${randomBytes(6).toString('hex')}`);
}
