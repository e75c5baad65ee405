import { parentPort, Worker } from 'node:worker_threads';
import { CordwoodError } from '../../shared/errors.ts';
import { openRpc, type Remote } from '../../shared/rpc.ts';

/** A thread sends it once its modules have run. */
const LOADED = 'loaded';

export interface WorkerHandle<Functions extends object> {
  remote: Remote<Functions>;
  terminate(): Promise<void>;
  /** It does until told otherwise. */
  keepProcessAlive(keeps: boolean): void;
}

/** Starts one of the built worker entries. If it dies, pending calls reject and `onDeath` learns why. */
export function startWorker<Functions extends object>(
  entry:
    'cluster-worker' | 'inspect-worker' | 'health-worker' | 'browse-worker' | 'remote-worker' | 'copy-worker',
  functions: object,
  onDeath: (error: CordwoodError) => void,
): WorkerHandle<Functions> {
  // DEBUG has the Kafka library print what it sends, passwords included.
  const { DEBUG: _debug, ...env } = process.env;
  // The host's flags, such as --input-type, may be fatal to a worker.
  const worker = new Worker(new URL(`./${entry}.js`, import.meta.url), { execArgv: [], env });
  let noteLoaded = (): void => {};
  const loaded = new Promise<void>((resolve) => (noteLoaded = resolve));
  const remote = openRpc<Functions>(
    {
      send: (message) => worker.postMessage(message),
      onMessage: (listener) =>
        worker.on('message', (message) => (message === LOADED ? noteLoaded() : listener(message))),
    },
    functions,
  );
  let cause = 'it exited';
  let terminated = false;
  worker.on('error', (error) => (cause = error.stack ?? error.message));
  worker.on('exit', () => {
    noteLoaded();
    if (terminated) {
      const message =
        entry === 'cluster-worker' ? 'The cluster has stopped.' : 'It was stopped before it had an answer.';
      return remote.$close(new CordwoodError('not-running', message));
    }
    const error = new CordwoodError(
      'internal',
      `The ${entry.replace('-', ' ')} stopped unexpectedly: ${cause}`,
    );
    remote.$close(error);
    onDeath(error);
  });
  return {
    remote,
    keepProcessAlive: (keeps) => (keeps ? worker.ref() : worker.unref()),
    async terminate() {
      terminated = true;
      // Ended while it loads, a thread leaves module files open, and under Node 24 can abort the process.
      await loaded;
      await worker.terminate();
    },
  };
}

/** In a worker: offers `functions` to the thread that started it, and returns that thread's. */
export function serveParent<Functions extends object>(
  functions: object,
  explain: (error: unknown) => unknown,
): Remote<Functions> {
  const port = parentPort;
  if (!port) throw new Error('This file runs only as a worker.');
  return openRpc<Functions>(
    {
      send: (message) => port.postMessage(message),
      // The entry module is still running. Calls wait until the parent knows, since one may keep the thread for good.
      onMessage: (listener) => setImmediate(() => port.on('message', listener).postMessage(LOADED)),
    },
    functions,
    explain,
  );
}
