/** The entry of the thread that plans or runs one copy, so that its codecs hold up neither window nor broker. */
import type { CopyDirection, CopyProgress, CopyRequest, CopyStatus } from '../../../shared/api/copy.ts';
import { explainReadError } from '../../inspect/partition-reader.ts';
import type { Permissions, RecordReads } from '../../remote/records/index.ts';
import { realClock } from '../../system/clock.ts';
import { realDisk } from '../../system/real-disk.ts';
import { serveParent } from '../../system/worker.ts';
import type { ReplicaHost } from '../context.ts';
import { FetchedSource } from '../fetched/fetched-source.ts';
import { FileSource } from '../files/file-source.ts';
import { REPORT_INTERVAL_MS } from '../reporter.ts';
import type { CopyContext, EndControl } from './end.ts';
import { storeJournal } from './journal-files.ts';
import type { Journal } from './journal.ts';
import { planCopy } from './plan.ts';
import { runCopy } from './run.ts';

export interface Controls {
  local: EndControl & Pick<ReplicaHost, 'replicas'>;
  remote: EndControl & RecordReads & Permissions;
}

export interface CopyWorker {
  plan(request: CopyRequest, unfinished: Journal[]): Promise<Journal>;
  run(journal: Journal, folder: string): Promise<CopyStatus>;
  /** Lets the batches that are under way be acknowledged first. */
  stop(): void;
}

export interface CopyParent {
  ask(side: keyof Controls, method: string, parameters: unknown[]): unknown;
  report(progress: CopyProgress): void;
}

const stopping = new AbortController();

function controlOf<Side extends keyof Controls>(side: Side): Controls[Side] {
  return new Proxy({} as Controls[Side], {
    get:
      (_control, method: string) =>
      (...parameters: unknown[]) =>
        parent.ask(side, method, parameters),
  });
}

function contextOf(direction: CopyDirection): CopyContext {
  const local = {
    control: controlOf('local'),
    records: new FileSource(controlOf('local') as Controls['local'] & ReplicaHost),
  };
  const control = controlOf('remote');
  const remote = { control, records: new FetchedSource(control), permissions: control };
  let latest: CopyProgress | undefined;
  let sentAtMs = 0;
  function send(progress: CopyProgress): void {
    const isNews = progress.stage !== latest?.stage || progress.setback !== latest.setback;
    latest = progress;
    if (!isNews && performance.now() - sentAtMs < REPORT_INTERVAL_MS) return;
    sentAtMs = performance.now();
    void parent.report.asEvent(progress);
  }
  return {
    ...(direction === 'pull' ? { from: remote, to: local } : { from: local, to: remote }),
    clock: realClock,
    signal: stopping.signal,
    report: send,
    reportSetback: (setback) => latest && send({ ...latest, setback }),
  };
}

const functions: CopyWorker = {
  plan: (request, unfinished) => planCopy(contextOf(request.direction), request, unfinished),
  run: (journal, folder) =>
    runCopy(contextOf(journal.direction), journal, storeJournal(realDisk, folder, journal)),
  stop: () => stopping.abort(),
};

const parent = serveParent<CopyParent>(functions, explainReadError);
