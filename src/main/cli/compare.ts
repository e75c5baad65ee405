import type { ComparedPartition, CompareReport } from '../../shared/api/health.ts';
import { describeComparison, describeCounts, describeDivergentBatch } from '../../shared/health-text.ts';
import { compare } from '../inspect/compare/compare.ts';
import { explainReadError } from '../inspect/partition-reader.ts';
import { ExitCode } from './exit-code.ts';
import { describeFindings, placeOf, showProgress } from './health-output.ts';
import { printReport, type ReportFlags } from './output.ts';
import { clearProgress } from './progress.ts';

export async function comparePaths(paths: string[], flags: ReportFlags): Promise<void> {
  try {
    const report = await compare(paths, showProgress);
    printReport(report, flags, describe);
    process.exitCode = report.counts.error > 0 ? ExitCode.notFoundOrDamaged : ExitCode.done;
  } catch (error) {
    clearProgress();
    throw explainReadError(error);
  }
}

function describe(report: CompareReport): string[] {
  return [
    ...describeFindings(report.findings),
    ...report.partitions.flatMap(describeDivergence),
    `${describeComparison(report)} ${describeCounts(report)}.`,
  ];
}

function describeDivergence({ name, divergence }: ComparedPartition): string[] {
  if (!divergence) return [];
  const batches = divergence.batches.flatMap((batch) => [
    `  ${placeOf(batch)}`,
    `    ${describeDivergentBatch(batch)}`,
  ]);
  return [`${name} at offset ${divergence.offset}`, ...batches, ''];
}
