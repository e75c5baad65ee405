/** An import reads its file up to three times, the same way each time: to preview, to check and to write. */
import type { JobProgress } from '../../../../shared/api/jobs.ts';
import type {
  ImportCheck,
  ImportPreview,
  ImportReport,
  ImportRequest,
} from '../../../../shared/api/records/transfer.ts';
import { CordwoodError, toErrorData } from '../../../../shared/errors.ts';
import { MAX_PARTITIONS } from '../../../../shared/limits.ts';
import { fieldsSize, recordSize } from '../../../format/build-batch.ts';
import { BATCH_HEADER_BYTES } from '../../../format/record-batch.ts';
import { toPayload } from '../../../inspect/payload.ts';
import type { BrowseContext } from '../../context.ts';
import { reporterOf } from '../../reporter.ts';
import { partitionForKey } from '../../write/partitioner.ts';
import { openWriter } from '../../write/writer.ts';
import { InputFile } from './input-file.ts';
import { openImport } from './open-import.ts';
import { badFile, badLine } from './problems.ts';
import { checkRecord, timestampWatch } from './topic-check.ts';

const PREVIEW = { records: 5, payloadBytes: 300, fileBytes: 4 * 1024 * 1024 };

export async function previewImport({ host }: BrowseContext, request: ImportRequest): Promise<ImportPreview> {
  const target = await host.describeTarget(request.topic);
  return InputFile.whileOpen(request.path, null, async (file) => {
    const { layout, records } = await openImport(file, request, PREVIEW.fileBytes);
    const preview: ImportPreview = { layout, records: [], problem: null };
    try {
      for await (const piece of records) {
        for (const { line, partition, timestamp, key, value, headers } of piece) {
          const count = preview.records.push({
            line,
            partition: partition ?? (key && partitionForKey(key, target.partitionCount)),
            timestamp: target.logAppendTime ? null : timestamp,
            key: toPayload(key, PREVIEW.payloadBytes),
            value: toPayload(value, PREVIEW.payloadBytes),
            headerCount: headers.length,
          });
          if (count === PREVIEW.records) return preview;
        }
        if (file.position > PREVIEW.fileBytes) break;
      }
    } catch (error) {
      if (!(error instanceof CordwoodError)) throw error;
      preview.problem = toErrorData(error);
    }
    return preview;
  });
}

export async function checkImport(
  context: BrowseContext,
  request: ImportRequest & { isNew?: boolean },
): Promise<ImportCheck> {
  const target = request.isNew ? null : await context.host.describeTarget(request.topic);
  return InputFile.whileOpen(request.path, null, async (file) => {
    const { layout, remarks, records } = await openImport(file, request);
    const watch = target && timestampWatch(target, remarks);
    const report = reporterOf(context);
    const found = { records: 0, partitionCount: 0, largestFields: 0 };
    for await (const piece of records) {
      for (const record of piece) {
        const partition = record.partition ?? -1;
        if (target) checkRecord(target, record);
        else if (partition >= MAX_PARTITIONS) {
          throw badLine(
            record.line,
            `No topic can have a partition ${partition}. Let the keys choose.`,
            'byKey',
          );
        }
        watch?.(record);
        found.records++;
        found.partitionCount = Math.max(found.partitionCount, partition + 1);
        found.largestFields = Math.max(found.largestFields, fieldsSize(record));
      }
      report(progressIn(file, found.records));
    }
    const warnings = remarks.list();
    if (found.records === 0) {
      const reason = warnings.at(-1);
      throw badFile(`${file.path} holds no record to write. ${reason?.message ?? ''}`.trim(), reason?.field);
    }
    const largestBytes = BATCH_HEADER_BYTES + recordSize(found.largestFields, 0, 0n);
    const { partitionCount } = found;
    return { layout, records: found.records, partitionCount, largestBytes, warnings, stamp: file.stamp };
  });
}

export async function writeImport(
  context: BrowseContext,
  request: ImportRequest & { stamp: string },
): Promise<ImportReport> {
  const writer = await openWriter(context.host, request.topic);
  return InputFile.whileOpen(request.path, request.stamp, async (file) => {
    const report = reporterOf(context);
    for await (const piece of (await openImport(file, request)).records) {
      await writer.write(piece);
      report(progressIn(file, writer.written));
    }
    await writer.flush();
    return { records: writer.written };
  });
}

function progressIn({ position, sizeBytes }: InputFile, records: number): JobProgress {
  return { records, scannedRecords: records, scannedBytes: position, fraction: position / sizeBytes };
}
