import type { VerifyReport } from '../../shared/api/health.ts';
import { describeChecked, describeCounts } from '../../shared/health-text.ts';
import { verify } from '../inspect/verify/verify.ts';
import { ExitCode } from './exit-code.ts';
import { describeFindings, showProgress } from './health-output.ts';
import { printReport, type ReportFlags } from './output.ts';

/** It runs in place and handles no signal, so Ctrl+C ends it at once, even in a read that hangs. */
export async function verifyPath(path: string, flags: ReportFlags): Promise<void> {
  const report = await verify(path, showProgress);
  printReport(report, flags, describe);
  process.exitCode = report.counts.error > 0 ? ExitCode.notFoundOrDamaged : ExitCode.done;
}

function describe(report: VerifyReport): string[] {
  return [
    ...describeFindings(report.findings),
    `${describeCounts(report)} in ${describeChecked(report.checked)}.`,
  ];
}
