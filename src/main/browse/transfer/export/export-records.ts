import type { RecordSelection } from '../../../../shared/api/records/records.ts';
import type { ExportFormat, ExportReport } from '../../../../shared/api/records/transfer.ts';
import { CordwoodError } from '../../../../shared/errors.ts';
import { MAX_HEADERS } from '../../../inspect/dump/records.ts';
import { NewFile } from '../../../inspect/rescue/new-file.ts';
import { isSystemError } from '../../../system/disk.ts';
import type { BrowseContext } from '../../context.ts';
import { reporterOf } from '../../reporter.ts';
import { selectRecords } from '../../search/select.ts';
import { csvWriter } from './csv.ts';
import { jsonLinesWriter } from './json-lines.ts';

export interface ExportRequest {
  selection: RecordSelection;
  format: ExportFormat;
}

export type ExportOutcome = Omit<ExportReport, 'path'>;

/** Without it, Excel reads CSV in the system's own code page. */
const BYTE_ORDER_MARK = Buffer.from('\ufeff');

/** Gives the selection's data records to `write`, and waits for it. Markers are no records that one could restore. */
export async function exportRecords(
  context: BrowseContext,
  { selection, format }: ExportRequest,
  write: (chunk: Buffer) => void | Promise<void>,
): Promise<ExportOutcome> {
  const writer = format === 'csv' ? csvWriter(context) : jsonLinesWriter();
  const report = reporterOf(context);
  const outcome: ExportOutcome = { records: 0, sizeBytes: 0, notes: [], isDamaged: false };
  const send = async (chunks: Iterable<Buffer>): Promise<void> => {
    for (const chunk of chunks) {
      outcome.sizeBytes += chunk.length;
      await write(chunk);
    }
  };

  for await (const selected of selectRecords(context, selection, { skipsForbidden: true })) {
    const records = selected.records.filter(({ batch }) => batch.outcome !== 'marker');
    const crowded = records.find(({ headers }) => headers.length >= MAX_HEADERS);
    if (crowded) {
      throw new CordwoodError(
        'refused',
        `${crowded.topic}-${crowded.partition}@${crowded.offset} has ${MAX_HEADERS} headers or more, too many to export.`,
      );
    }
    await send(await writer.add(records));
    outcome.records += records.length;
    outcome.notes.push(...selected.notes);
    outcome.isDamaged = selected.isDamaged;
    report({ ...selected.progress, records: outcome.records });
  }
  await send(writer.end());
  outcome.notes.push(...(writer.notes?.() ?? []));
  return outcome;
}

export async function exportToDraft(
  context: BrowseContext,
  { draft, ...request }: ExportRequest & { draft: string },
): Promise<ExportOutcome> {
  const file = writing(() => new NewFile(draft));
  try {
    if (request.format === 'csv') file.append(BYTE_ORDER_MARK);
    const outcome = await exportRecords(context, request, (chunk) => writing(() => file.append(chunk)));
    writing(() => file.finish());
    return { ...outcome, sizeBytes: file.sizeBytes };
  } finally {
    file.close();
  }
}

/** A thread takes any other system error for one in reading. */
function writing<Value>(action: () => Value): Value {
  try {
    return action();
  } catch (error) {
    if (!isSystemError(error)) throw error;
    throw new CordwoodError('refused', `The file cannot be written: ${error.message}.`, 'path');
  }
}
