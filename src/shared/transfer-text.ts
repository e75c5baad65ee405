/** Wording that the command line and the window share. */
import type { ExportFormat, ImportFormat, ImportLayout } from './api/records/transfer.ts';
import type { WriteProgress } from './api/records/writing.ts';
import { countOf } from './text.ts';

export const FORMAT_NAMES: Record<ImportFormat, string> = {
  jsonl: 'JSON Lines',
  json: 'JSON',
  csv: 'CSV',
  lines: 'plain lines',
};

/** In order of likelihood. */
export const DELIMITER_NAMES: Record<string, string> = {
  ',': 'commas',
  ';': 'semicolons',
  '\t': 'tabs',
  '|': 'bars',
};

export function exportFormatOf(path: string): ExportFormat {
  return /\.csv$/i.test(path) ? 'csv' : 'jsonl';
}

export function encodingName(encoding: string): string {
  return encoding.replace(/^(utf|gb|euc|iso).*/, (name) => name.toUpperCase());
}

/** Such as "CSV with semicolons, in UTF-16LE". */
export function describeLayout({ format, content, delimiter, encoding }: ImportLayout): string {
  const what = content === 'records' ? `exported records as ${FORMAT_NAMES[format]}` : FORMAT_NAMES[format];
  const separated = delimiter === null ? '' : ` with ${DELIMITER_NAMES[delimiter] ?? `"${delimiter}"`}`;
  return `${what}${separated}, in ${encodingName(encoding)}`;
}

/** What an import that was stopped has left in the topic. */
export function describeWritten(progress: Partial<WriteProgress> | null): string {
  const { records = 0, unconfirmed = 0 } = progress ?? {};
  const written =
    records === 0
      ? 'The import wrote no record.'
      : `The import wrote ${countOf(records, 'record')}, which the topic keeps.`;
  if (unconfirmed === 0) return written;
  return `${written} ${countOf(unconfirmed, 'more', 'more')} went out unconfirmed, and may yet appear.`;
}
