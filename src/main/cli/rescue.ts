import type { RescuedPartition, RescueReport } from '../../shared/api/health.ts';
import { describeLoss, describeRescue, describeRescued, isEventful } from '../../shared/health-text.ts';
import { rescueInThread } from '../admin/health-thread.ts';
import { ExitCode } from './exit-code.ts';
import { placeOf, showProgress } from './health-output.ts';
import { printReport, type ReportFlags, tell } from './output.ts';
import { abortOnSignal, clearProgress } from './progress.ts';

export interface RescueFlags extends ReportFlags {
  out: string;
}

/** It runs in a thread, so that a signal can stop it and remove what it has written. */
export async function rescuePath(path: string, flags: RescueFlags): Promise<void> {
  const signal = abortOnSignal();
  try {
    const report = await rescueInThread(path, flags.out, { signal, onProgress: showProgress });
    printReport(report, flags, describe);
    process.exitCode = report.isComplete ? ExitCode.done : ExitCode.notFoundOrDamaged;
  } catch (error) {
    clearProgress();
    if (!signal.aborted) throw error;
    tell('stopped. The unfinished rescue was removed.');
  }
}

function describe(report: RescueReport): string[] {
  const skipped = report.skipped.flatMap(({ file, reason }) => [`Left out: ${file}`, `  ${reason}`, '']);
  return [
    ...report.partitions.filter(isEventful).flatMap(describePartition),
    ...skipped,
    describeRescue(report),
  ];
}

function describePartition(partition: RescuedPartition): string[] {
  const { folder, losses, transactions, repairs, cautions, unlisted } = partition;
  return [
    `${folder}: ${describeRescued(partition)}`,
    ...losses.flatMap((loss) => [`  Lost: ${describeLoss(loss)}, in ${placeOf(loss)}`, `    ${loss.reason}`]),
    ...repairs.map((repair) => `  Mended: ${repair}`),
    ...transactions.flatMap(({ producerId, firstOffset, message }) => [
      `  Transaction of producer ${producerId} from offset ${firstOffset}`,
      `    ${message}`,
    ]),
    ...(unlisted > 0 ? [`  and ${unlisted} more, not listed`] : []),
    ...cautions.map((caution) => `  Caution: ${caution}`),
    '',
  ];
}
