import { basename, posix, relative, resolve, sep } from 'node:path';
import type { Api, CallsOf } from '../../shared/api/calls.ts';
import type { HealthJob, HealthReports, HealthTask, Progress } from '../../shared/api/health.ts';
import { CordwoodError } from '../../shared/errors.ts';
import { classifyFile } from '../../shared/log-file-name.ts';
import { leadsWithin } from '../inspect/real-path.ts';
import { isWithin } from '../system/paths.ts';
import { inHealthThread, rescueInThread } from './health-thread.ts';
import { type JobControl, Jobs } from './jobs.ts';
import { resolveTyped } from './typed-path.ts';

/** The latest check, rescue and comparison of each opened path. They outlive the screen that started them. */
export class HealthJobs {
  private readonly jobs = new Jobs<Progress>({ maxRunning: 4, maxKept: 24 });

  /** `notify` is told when a job starts or ends. Progress is asked for. */
  api(
    path: string,
    notify: () => void,
    isListed: (folder: string) => Promise<boolean>,
  ): Pick<Api, CallsOf<'health'>> {
    const keyOf = (task: HealthTask): string => `${task} ${path}`;
    const start = (
      task: HealthTask,
      run: (control: JobControl<Progress>) => Promise<unknown>,
    ): Promise<null> => {
      void this.jobs.start(keyOf(task), run).then(notify);
      notify();
      return Promise.resolve(null);
    };
    const latest = <Task extends HealthTask>(task: Task): Promise<HealthJob<HealthReports[Task]> | null> =>
      Promise.resolve((this.jobs.find(keyOf(task)) ?? null) as HealthJob<HealthReports[Task]> | null);

    return {
      'health.verify': () =>
        start('verify', (control) => inHealthThread(control, (worker) => worker.verify(path))),
      'health.compare'({ other }) {
        const paths = other === undefined ? [path] : [path, resolveTyped(other, 'other')];
        return start('compare', (control) => inHealthThread(control, (worker) => worker.compare(paths)));
      },
      async 'health.rescue'({ folder, out: typed }) {
        const [source, out] = [resolve(path, folder ?? '.'), resolveTyped(typed, 'out')];
        const way = relative(path, source).replaceAll(sep, '/');
        // A link is followed only where the listing has found Kafka's files behind it.
        if (!isWithin(path, source) || !(leadsWithin(path, source) || (await isListed(way)))) {
          throw new CordwoodError('invalid', `${folder} is not in the opened path.`, 'folder');
        }
        if (isWithin(path, out) || leadsWithin(path, out)) {
          throw new CordwoodError(
            'invalid',
            `${out} is inside ${path}, which is only read. Choose a folder outside it.`,
            'out',
          );
        }
        return start('rescue', async (control) => {
          const report = await rescueInThread(source, out, control);
          // The window finds a file by its way from the opened path.
          const isFile = classifyFile(basename(source)).kind === 'log';
          for (const named of [...report.partitions.flatMap(({ losses }) => losses), ...report.skipped]) {
            if (way !== '') named.file = posix.join(isFile ? posix.dirname(way) : way, named.file);
          }
          return report;
        });
      },
      'health.cancel': ({ task }) => this.jobs.cancel(keyOf(task)).then(() => null),
      'health.verification': () => latest('verify'),
      'health.comparison': () => latest('compare'),
      'health.rescued': () => latest('rescue'),
    };
  }

  close(): Promise<void> {
    return this.jobs.close();
  }
}
