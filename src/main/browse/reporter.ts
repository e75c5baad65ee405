import type { JobProgress } from '../../shared/api/jobs.ts';
import type { BrowseContext } from './context.ts';

export const REPORT_INTERVAL_MS = 100;

/** Passes progress on no more often than a context wants it. */
export function reporterOf(context: BrowseContext): (progress: JobProgress) => void {
  let dueMs = 0;
  return (progress) => {
    if (performance.now() < dueMs) return;
    dueMs = performance.now() + REPORT_INTERVAL_MS;
    context.report(progress);
  };
}
