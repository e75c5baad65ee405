/** What verify, rescue and compare print. */
import type { Finding, Progress } from '../../shared/api/health.ts';
import { countOf } from '../../shared/text.ts';
import { showProgressLine } from './progress.ts';

export function placeOf({ file, position }: Pick<Finding, 'file' | 'position'>): string {
  return position === null ? file : `${file} at byte ${position}`;
}

/** Like findings stand under one heading, and what they share is said once. */
export function describeFindings(findings: readonly Finding[]): string[] {
  return findings.flatMap((finding, at) => {
    const { severity, code, title, message, folded, meaning, atStartUp, advice } = finding;
    const next = findings[at + 1];
    const endsKind = next?.code !== code;
    const lines = findings[at - 1]?.code === code ? [] : [`${severity.toUpperCase()}  ${title}`];
    lines.push(`  ${placeOf(finding)}`, `    ${message}`);
    if (folded > 0) lines.push(`  and ${countOf(folded, 'more', 'more')} like it`);
    if (severity === 'note') return endsKind ? [...lines, `  ${meaning}`, ''] : lines;
    if (endsKind || next.atStartUp !== atStartUp || next.advice !== advice) {
      if (endsKind) lines.push(`  Meaning:     ${meaning}`);
      lines.push(`  At start-up: ${atStartUp}`);
      if (endsKind || next.advice !== advice) lines.push(`  What to do:  ${advice}`);
    }
    return endsKind ? [...lines, ''] : lines;
  });
}

export function showProgress({ doneBytes, totalBytes, file }: Progress): void {
  const mebibytes = (bytes: number): string => Math.round(bytes / 2 ** 20).toLocaleString('en-US');
  const share = Math.floor((100 * doneBytes) / Math.max(1, totalBytes));
  showProgressLine(`${share}%  ${mebibytes(doneBytes)} of ${mebibytes(totalBytes)} MiB  ${file}`);
}
