/** Names and messages may hold any character, so each line is escaped. */
import { stringify } from 'lossless-json';
import { escapeControlCharacters } from '../system/logger.ts';
import { clearProgress } from './progress.ts';

export interface ReportFlags {
  json?: true;
}

export function printReport<Report>(
  report: Report,
  { json }: ReportFlags,
  describe: (report: Report) => string[],
): void {
  clearProgress();
  process.stdout.write(
    `${json ? stringify(report) : describe(report).map(escapeControlCharacters).join('\n')}\n`,
  );
}

export function printResult(line: string): void {
  clearProgress();
  process.stdout.write(`${escapeControlCharacters(line)}\n`);
}

/** To standard error. */
export function tell(message: string): void {
  clearProgress();
  process.stderr.write(`cordwood: ${escapeControlCharacters(message)}\n`);
}
