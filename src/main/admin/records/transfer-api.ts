import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ApiOf } from '../../../shared/api/calls.ts';
import type { exportCalls, importCalls } from '../../../shared/api/records/transfer-calls.ts';
import type { ImportRequest } from '../../../shared/api/records/transfer.ts';
import { CordwoodError } from '../../../shared/errors.ts';
import { toSafeFileName } from '../../../shared/file-name.ts';
import { keepRecent } from '../../../shared/keep-recent.ts';
import { countOf } from '../../../shared/text.ts';
import { recentPaths } from '../home.ts';
import { resolveTyped } from '../typed-path.ts';
import { runAlone } from './browse-thread.ts';
import { checkDestination, exportFile } from './export-file.ts';
import { runWriting } from './run-writing.ts';
import type { RecordServices, WritingServices } from './services.ts';

const MAX_PASSED_CHECKS = 32;

export function exportApi({ path: source, host, jobs }: RecordServices): ApiOf<typeof exportCalls> {
  const opened = (): string[] => [...(source === null ? [] : [source]), ...recentPaths()];
  return {
    async 'export.suggest'({ name }) {
      const fileName = toSafeFileName(name);
      for (const folder of [join(homedir(), 'Downloads'), homedir()]) {
        const path = join(folder, fileName);
        if (await checkDestination(path, { replace: true, opened: opened() }).catch(() => null)) return path;
      }
      return join(tmpdir(), fileName);
    },
    async 'export.start'({ path, replace, ...request }) {
      const destination = await checkDestination(resolveTyped(path), { replace, opened: opened() });
      const { topics } = request.selection;
      const title = `Exporting ${topics.length === 1 ? topics[0] : countOf(topics.length, 'topic')}`;
      return jobs.start(title, (control) => exportFile(host, request, destination, control));
    },
  };
}

export function importApi({ host, pages, jobs }: WritingServices): ApiOf<typeof importCalls> {
  /** By the check's job, oldest first. Nothing else can be written, and each only once. */
  const passed = new Map<string, ImportRequest & { stamp: string }>();
  const resolved = (request: ImportRequest): ImportRequest => ({
    ...request,
    path: resolveTyped(request.path),
  });
  return {
    'import.preview': (request) => pages.run(host, 'previewImport', resolved(request)),
    async 'import.check'(typed) {
      const request = resolved(typed);
      const id = jobs.start(null, async (control) => {
        const check = await runAlone(host, 'checkImport', request, control);
        keepRecent(passed, id, { ...request, stamp: check.stamp }, MAX_PASSED_CHECKS);
        return check;
      });
      return id;
    },
    async 'import.start'({ check }) {
      const request = passed.get(check);
      if (!request) throw new CordwoodError('refused', 'The file has to be checked again first.');
      const id = jobs.start(`Importing into ${request.topic}`, (control) =>
        runWriting(host, 'import', request, control),
      );
      passed.delete(check);
      return id;
    },
  };
}
