import { basename, posix, relative, resolve, sep } from 'node:path';
import type { Api, CallsOf } from '../../shared/api/calls.ts';
import type { HealthJob, HealthReports, HealthTask } from '../../shared/api/health.ts';
import { CordwoodError, toErrorData } from '../../shared/errors.ts';
import { classifyFile } from '../../shared/log-file-name.ts';
import { isWithin } from '../system/paths.ts';
import { inHealthThread, type JobControl, rescueInThread } from './health-thread.ts';
import { resolveTyped } from './typed-path.ts';

const MAX_RUNNING = 4;
/** The oldest finished job is forgotten past this. */
const MAX_KEPT = 24;

interface Entry {
  job: HealthJob<unknown>;
  stop: AbortController;
  ended: Promise<void>;
}

/** The latest check, rescue and comparison of each opened path. They outlive the screen that started them. */
export class HealthJobs {
  private readonly entries = new Map<string, Entry>();

  /** `notify` is told when a job starts or ends. Progress is asked for. */
  api(path: string, notify: () => void): Pick<Api, CallsOf<'health'>> {
    const keyOf = (task: HealthTask): string => `${task} ${path}`;
    const start = (task: HealthTask, run: (control: JobControl) => Promise<unknown>): Promise<null> => {
      this.start(keyOf(task), run, notify);
      return Promise.resolve(null);
    };
    const latest = <Task extends HealthTask>(task: Task): Promise<HealthJob<HealthReports[Task]> | null> =>
      Promise.resolve((this.entries.get(keyOf(task))?.job ?? null) as HealthJob<HealthReports[Task]> | null);

    return {
      'health.verify': () =>
        start('verify', (control) => inHealthThread(control, (worker) => worker.verify(path))),
      'health.compare'({ other }) {
        const paths = other === undefined ? [path] : [path, resolveTyped(other, 'other')];
        return start('compare', (control) => inHealthThread(control, (worker) => worker.compare(paths)));
      },
      'health.rescue'({ folder, out: typed }) {
        const [source, out] = [resolve(path, folder ?? '.'), resolveTyped(typed, 'out')];
        if (!isWithin(path, source)) {
          throw new CordwoodError('invalid', `${folder} is not in the opened path.`, 'folder');
        }
        if (isWithin(path, out)) {
          throw new CordwoodError(
            'invalid',
            `${out} is inside ${path}, which is only read. Choose a folder outside it.`,
            'out',
          );
        }
        return start('rescue', async (control) => {
          const report = await rescueInThread(source, out, control);
          // The window finds a file by its way from the opened path.
          const way = relative(path, source).replaceAll(sep, '/');
          const isFile = classifyFile(basename(source)).kind === 'log';
          for (const named of [...report.partitions.flatMap(({ losses }) => losses), ...report.skipped]) {
            if (way !== '') named.file = posix.join(isFile ? posix.dirname(way) : way, named.file);
          }
          return report;
        });
      },
      'health.cancel': async ({ task }) => {
        const entry = this.entries.get(keyOf(task));
        entry?.stop.abort();
        await entry?.ended;
        return null;
      },
      'health.verification': () => latest('verify'),
      'health.comparison': () => latest('compare'),
      'health.rescued': () => latest('rescue'),
    };
  }

  async close(): Promise<void> {
    for (const { stop } of this.entries.values()) stop.abort();
    await Promise.all([...this.entries.values()].map(({ ended }) => ended));
  }

  private start(key: string, run: (control: JobControl) => Promise<unknown>, notify: () => void): void {
    const { entries } = this;
    const isRunning = (other: string): boolean => entries.get(other)?.job.state === 'running';
    if (isRunning(key)) {
      throw new CordwoodError('refused', 'That is already running. Wait for it, or cancel it.');
    }
    if ([...entries.keys()].filter(isRunning).length >= MAX_RUNNING) {
      throw new CordwoodError(
        'refused',
        `${MAX_RUNNING} jobs are running already. Wait for one, or cancel it.`,
      );
    }
    entries.delete(key);
    const oldest = [...entries.keys()].find((other) => !isRunning(other));
    if (oldest !== undefined && entries.size >= MAX_KEPT) entries.delete(oldest);

    const entry: Entry = {
      job: { state: 'running', progress: null },
      stop: new AbortController(),
      ended: Promise.resolve(),
    };
    const { signal } = entry.stop;
    entry.ended = run({ signal, onProgress: (progress) => (entry.job = { state: 'running', progress }) })
      .then(
        (report) => void (entry.job = { state: 'done', report }),
        (error: unknown) =>
          void (entry.job = signal.aborted
            ? { state: 'cancelled' }
            : { state: 'failed', error: toErrorData(error) }),
      )
      .then(notify);
    entries.set(key, entry);
    notify();
  }
}
