/** The package's entry. Its types are in library-api.d.ts, which is shipped as it is. */
import { resolve } from 'node:path';
import type { Fault } from '../shared/api/cluster.ts';
import { CordwoodError, type ErrorKind, fromErrorData, messageOf, toErrorData } from '../shared/errors.ts';
import { removeSocket } from './cluster/lock-socket.ts';
import { readClaim } from './cluster/lock.ts';
import { type ClusterThread, startClusterThread } from './cluster/thread.ts';
import { ThrowawayHome } from './cluster/throwaway-home.ts';
import type * as Api from './library-api.d.ts';
import { readOptions, readSwitch } from './library-options.ts';
import { standardErrorLogger, warningsLogger } from './system/logger.ts';

/** Only a remote cluster gives the other two kinds, and the library talks to none. */
type LocalError = CordwoodError & { kind: Exclude<ErrorKind, 'unreachable' | 'forbidden'> };

/** One listener serves them all, since Node warns of more than ten. */
const exitTasks = new Set<() => void>();

export const startCluster: typeof Api.startCluster = (given = {}) => start(given).catch(rejectWithKind);

/** The annotation holds the published kinds to ours. */
function rejectWithKind(error: unknown): never {
  const known =
    error instanceof CordwoodError
      ? error
      : Object.assign(fromErrorData(toErrorData(error)), { cause: error });
  const published: Api.CordwoodError = known as LocalError;
  throw published;
}

async function start(given: Api.StartOptions): Promise<Api.RunningCluster> {
  const options = readOptions(given);
  const home = given.data === undefined ? await ThrowawayHome.create() : null;
  const dataFolder = home?.dataFolder ?? resolve(given.data ?? '');
  const thread = await startClusterThread(
    { ...options, dataFolder },
    { log: warningsLogger, changed: () => {} },
    ({ message }) => standardErrorLogger('error', message),
  ).catch(async (error: unknown) => {
    await home?.remove();
    throw error;
  });

  const socket = readClaim(dataFolder)?.socket;
  // A thread that is ended from outside, or has died, leaves its lock's socket.
  const removeLockSocket = (): void => (socket === undefined ? undefined : removeSocket(socket));
  const cancelExitTask = atExit(() => {
    thread.kill();
    removeLockSocket();
    home?.removeNow();
  });
  return toRunningCluster(thread, dataFolder, async () => {
    removeLockSocket();
    await home?.remove();
    cancelExitTask();
  });
}

function toRunningCluster(
  thread: ClusterThread,
  data: string,
  cleanUp: () => Promise<void>,
): Api.RunningCluster {
  let closing: Promise<void> | undefined;
  let pendingCalls = 0;
  // A cluster that was never closed must not hang a test run, so only a call that awaits it holds the process.
  thread.keepProcessAlive(false);
  async function ask<Value>(call: (control: ClusterThread['control']) => Promise<Value>): Promise<Value> {
    if (closing) throw new CordwoodError('not-running', 'The cluster has been closed.');
    thread.keepProcessAlive(++pendingCalls > 0);
    try {
      return await call(thread.control);
    } catch (error) {
      return rejectWithKind(error);
    } finally {
      thread.keepProcessAlive(--pendingCalls > 0);
    }
  }
  const fault =
    (name: Fault) =>
    async (id: number): Promise<void> => {
      await ask((control) => control.applyFault(id, name));
    };
  const close = (): Promise<void> =>
    (closing ??= ask(() => thread.close())
      .finally(cleanUp)
      .catch(rejectWithKind));

  const cluster: Api.RunningCluster = {
    ...thread.address,
    data,
    stopBroker: fault('stop'),
    crashBroker: fault('crash'),
    startBroker: fault('start'),
    isolateBroker: fault('isolate'),
    rejoinBroker: fault('rejoin'),
    setBrokerLatency: (id, latencyMs) => ask((control) => control.setLatency(id, latencyMs)),
    addBroker: () =>
      ask(async (control) => {
        const added = await control.addBroker();
        Object.assign(cluster, await control.address());
        return added;
      }),
    removeBroker: (id) =>
      ask(async (control) => {
        await control.removeBroker(id);
        Object.assign(cluster, await control.address());
      }),
    saveSnapshot: (name, options) =>
      ask((control) => control.saveSnapshot(name, readSwitch('replace', options))),
    restoreSnapshot: (name) => ask((control) => control.restoreSnapshot(name)),
    listSnapshots: async () => (await ask((control) => control.snapshots())).snapshots,
    deleteSnapshot: (name) => ask((control) => control.deleteSnapshot(name)),
    reset: (options) => ask((control) => control.reset(readSwitch('keepTopics', options))),
    close,
    [Symbol.asyncDispose]: close,
  };
  return cluster;
}

/** Returns the way to call it off. */
function atExit(task: () => void): () => void {
  if (exitTasks.size === 0) process.on('exit', runExitTasks);
  exitTasks.add(task);
  return () => {
    exitTasks.delete(task);
    if (exitTasks.size === 0) process.off('exit', runExitTasks);
  };
}

function runExitTasks(): void {
  for (const task of exitTasks) {
    try {
      task();
    } catch (error) {
      standardErrorLogger('warning', `A cluster's temporary files were left behind: ${messageOf(error)}`);
    }
  }
}
