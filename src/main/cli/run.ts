import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { isatty } from 'node:tty';
import spawn from 'cross-spawn';
import { CordwoodError, messageOf } from '../../shared/errors.ts';
import { hostCluster } from '../cluster/host.ts';
import { ThrowawayHome } from '../cluster/throwaway-home.ts';
import { spaceOutCollections } from '../system/collector.ts';
import { errorCodeOf } from '../system/disk.ts';
import { warningsLogger as log } from '../system/logger.ts';
import { realSystem } from '../system/system.ts';
import { applyFlags, type ClusterFlags, nameTheFlag } from './cluster-flags.ts';
import { tell } from './output.ts';

export type RunFlags = ClusterFlags;

/** As shells and `env` report them. */
const CANNOT_EXECUTE = 126;
const NOT_FOUND = 127;
const KILLED_BY_SIGNAL = 128;

const isWindows = process.platform === 'win32';
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', isWindows ? 'SIGBREAK' : 'SIGQUIT'] as const;

/** The cluster outlives the command, also after a signal, so that the command can close its clients. */
export async function run(command: string, args: string[], flags: RunFlags): Promise<void> {
  refuseSwallowedCommand(args);
  let child: ChildProcess | undefined;
  let signalled: NodeJS.Signals | undefined;
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      signalled = signal;
      if (!hasReachedCommand(signal)) child?.kill(signal);
    });
  }

  const home = await ThrowawayHome.create();
  try {
    const options = applyFlags({ dataFolder: home.dataFolder, port: 0 }, flags);
    const hosted = await hostCluster(options, realSystem(log)).catch(nameTheFlag);
    try {
      spaceOutCollections();
      const { bootstrap, containerBootstrap } = hosted.cluster.address;
      const env = {
        ...process.env,
        KAFKA_BOOTSTRAP_SERVERS: bootstrap,
        SPRING_KAFKA_BOOTSTRAP_SERVERS: bootstrap,
        CORDWOOD_CONTAINER_BOOTSTRAP: containerBootstrap ?? undefined,
        // So that a `cordwood` within the command acts on this cluster, and never on the app's.
        CORDWOOD_HOME: home.path,
      };
      process.exitCode = signalled
        ? exitCodeOf(signalled)
        : await runToEnd(command, () => (child = spawn(command, args, { env, stdio: 'inherit' })));
    } finally {
      // Its files are about to go, so a failure to flush them must not replace the command's exit code.
      await hosted.close().catch(() => {});
    }
  } finally {
    await home.remove().catch((error: unknown) => log('warning', `${home.path} stays: ${messageOf(error)}`));
  }
}

/** The value of `--containers` is optional, so without `--` the command's name would be taken for a host. */
function refuseSwallowedCommand(args: string[]): void {
  const ours = process.argv.slice(0, -args.length - 1);
  const next = ours.includes('--containers') ? ours[ours.lastIndexOf('--containers') + 1] : undefined;
  if (next === undefined || next.startsWith('-') || ours.at(-1) === '--') return;
  throw new CordwoodError(
    'invalid',
    `"${next}" could be a host for --containers, or the command. Put -- before the command.`,
  );
}

async function runToEnd(command: string, start: () => ChildProcess): Promise<number> {
  try {
    const [code, signal] = (await once(start(), 'exit')) as [number, null] | [null, NodeJS.Signals];
    return signal === null ? code : exitCodeOf(signal);
  } catch (error) {
    const isMissing = errorCodeOf(error) === 'ENOENT';
    const hint = /\s/.test(command) ? ' No shell is used, so give each argument by itself.' : '';
    const why = isMissing ? `was not found.${hint}` : `cannot be run: ${messageOf(error)}`;
    tell(`The command "${command}" ${why}`);
    return isMissing ? NOT_FOUND : CANNOT_EXECUTE;
  }
}

/**
 * A terminal sends Ctrl+C to the command too, and many test runners take a second one as "skip the clean-up".
 * Windows has only such signals, and its `kill` is never graceful.
 */
function hasReachedCommand(signal: NodeJS.Signals): boolean {
  return isWindows || (['SIGINT', 'SIGQUIT'].includes(signal) && [0, 1, 2].some(isatty));
}

function exitCodeOf(signal: NodeJS.Signals): number {
  return KILLED_BY_SIGNAL + constants.signals[signal];
}
