import { resolve } from 'node:path';
import type { Isolation } from '../../shared/api/records/records.ts';
import type { ExportFormat, ExportReport } from '../../shared/api/records/transfer.ts';
import { CordwoodError } from '../../shared/errors.ts';
import { countOf } from '../../shared/text.ts';
import { exportFormatOf } from '../../shared/transfer-text.ts';
import { browseHost } from '../admin/records/browse-host.ts';
import { checkDestination, exportFile } from '../admin/records/export-file.ts';
import type { BrowseHost } from '../browse/context.ts';
import type { ExportRequest } from '../browse/transfer/export/export-records.ts';
import { escapeControlCharacters } from '../system/logger.ts';
import { ExitCode } from './exit-code.ts';
import { fail } from './failure.ts';
import { printResult, tell } from './output.ts';
import { abortOnSignal, clearProgress } from './progress.ts';
import { progressOf, withCluster } from './transfer.ts';

export interface ExportFlags {
  out: string;
  data?: string;
  folder?: string;
  format?: ExportFormat;
  partition?: number;
  isolation: Isolation;
  filter?: string;
  latest?: true;
  replace?: true;
}

type Outcome = Pick<ExportReport, 'notes' | 'isDamaged'> | null;

export async function exportTopic(topic: string, flags: ExportFlags): Promise<void> {
  const { out, folder, partition, isolation, filter, latest: latestOnly } = flags;
  const request: ExportRequest = {
    selection: { topics: [topic], partition, isolation, filter, latestOnly },
    format: flags.format ?? exportFormatOf(out),
  };
  const run = (host: BrowseHost): Promise<Outcome> =>
    out === '-' ? toStandardOutput(host, request) : toFile(host, request, flags);
  try {
    const outcome = await (folder === undefined
      ? withCluster(flags.data, run)
      : run(await folderHost(resolve(folder))));
    for (const message of outcome?.notes ?? []) tell(`warning: ${message}`);
    if (outcome?.isDamaged) process.exitCode = ExitCode.notFoundOrDamaged;
  } catch (error) {
    fail(error, { replace: '--replace' });
  }
}

/** It runs in a thread, so that a signal can stop it and remove the draft. */
async function toFile(host: BrowseHost, request: ExportRequest, flags: ExportFlags): Promise<Outcome> {
  const opened = flags.folder === undefined ? [] : [flags.folder];
  const destination = await checkDestination(resolve(flags.out), { replace: flags.replace === true, opened });
  const signal = abortOnSignal();
  try {
    const report = await exportFile(host, request, destination, {
      signal,
      onProgress: progressOf('Exporting'),
    });
    printResult(`Exported ${countOf(report.records, 'record')} to ${report.path}.`);
    return report;
  } catch (error) {
    if (!signal.aborted) throw error;
    tell('stopped. The unfinished export was removed.');
    return null;
  }
}

class ReaderGone extends Error {}

async function toStandardOutput(host: BrowseHost, request: ExportRequest): Promise<Outcome> {
  const [{ FileSource }, { exportRecords }] = await Promise.all([
    import('../browse/files/file-source.ts'),
    import('../browse/transfer/export/export-records.ts'),
  ]);
  const { stdout } = process;
  const report = stdout.isTTY ? () => {} : progressOf('Exporting');
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  const forTerminal = (chunk: Buffer): string =>
    decoder.decode(chunk, { stream: true }).split(/\r?\n/).map(escapeControlCharacters).join('\n');
  // Waiting for each write lets a slow reader hold the export back.
  const write = (chunk: Buffer): Promise<void> =>
    new Promise((resolve, reject) =>
      stdout.write(stdout.isTTY ? forTerminal(chunk) : chunk, (error) =>
        error ? reject(new ReaderGone()) : resolve(),
      ),
    );
  try {
    return await exportRecords({ host, source: new FileSource(host), report }, request, write);
  } catch (error) {
    if (error instanceof ReaderGone) return null;
    throw error;
  } finally {
    clearProgress();
  }
}

async function folderHost(path: string): Promise<BrowseHost> {
  const { folderReplicas } = await import('../inspect/folders/topic-replicas.ts');
  return browseHost({
    path,
    replicas: async (topic, partition) => folderReplicas(path, topic, partition),
    groupPartitions: () => Promise.resolve([]),
    control() {
      throw new CordwoodError('refused', 'An opened folder is only read.');
    },
  });
}
