#!/usr/bin/env node
import { Command, CommanderError, Option } from 'commander';
import { version } from '../../../package.json';
import { type Fault, FAULTS } from '../../shared/api/cluster.ts';
import { CordwoodError } from '../../shared/errors.ts';
import { spaceOutCollections } from '../system/collector.ts';
import { errorCodeOf } from '../system/disk.ts';
import { prepareExit } from '../system/prepare-exit.ts';
import { parseCount } from './arguments.ts';
import type { BrokerFlags } from './broker.ts';
import { addClusterCommands } from './cluster-commands.ts';
import { addCopyCommand } from './copy-command.ts';
import { addDumpCommand } from './dump-command.ts';
import { ExitCode } from './exit-code.ts';
import type { OpenFlags } from './open.ts';
import type { ReportFlags } from './output.ts';
import type { RescueFlags } from './rescue.ts';
import type { SeekFlags } from './seek.ts';
import { addSnapshotCommands } from './snapshot-commands.ts';
import { addTransferCommands } from './transfer-commands.ts';

const program = new Command('cordwood')
  .description('A Kafka cluster on your desktop that you can see inside.')
  .version(version)
  .showHelpAfterError('(add --help for usage)')
  // The flags of the command that `run` runs are not ours.
  .enablePositionalOptions()
  .hook('preAction', (_program, command) => {
    // These two do it once their brokers are ready.
    if (!['serve', 'run'].includes(command.name())) spaceOutCollections();
  })
  .exitOverride();

addClusterCommands(program);

const broker = program
  .command('broker')
  .description('apply a fault to a broker of the running cluster, or add or remove one');
const brokerCommand = (name: string, description: string): Command =>
  broker
    .command(name)
    .description(description)
    .option('--data <dir>', "the cluster's data folder (default: the app's)");
const ID = ['<id>', "the broker's id", parseCount] as const;

const FAULT_HELP: Record<Fault, string> = {
  stop: 'hand over leadership, flush and stop',
  crash: 'drop connections and memory; the next start recovers',
  start: 'start a broker that is down',
  isolate: 'cut it off from replication; clients still reach it',
  rejoin: 'end its isolation',
};
for (const fault of FAULTS) {
  brokerCommand(fault, FAULT_HELP[fault])
    .argument(...ID)
    .action(async (id: number, flags: BrokerFlags) =>
      (await import('./broker.ts')).applyFault(fault, id, flags),
    );
}
brokerCommand('latency', 'delay its replies and its replication')
  .argument(...ID)
  .argument('<ms>', 'milliseconds; 0 ends it', parseCount)
  .action(async (id: number, ms: number, flags: BrokerFlags) =>
    (await import('./broker.ts')).setLatency(id, ms, flags),
  );
brokerCommand('add', 'add an empty broker')
  .option('--json', 'print one line of JSON')
  .action(async (flags: BrokerFlags) => (await import('./broker.ts')).addBroker(flags));
brokerCommand('remove', 'remove a broker that holds no replica')
  .argument(...ID)
  .action(async (id: number, flags: BrokerFlags) => (await import('./broker.ts')).removeBroker(id, flags));

program
  .command('open')
  .description("show Kafka's files in a browser until Ctrl+C, without starting a cluster")
  .argument('<path>', 'a file, a partition folder, a log directory or a parent of several; it is only read')
  .option('--ui <port>', "the app's port (default: a free one)", parseCount)
  .option('--json', 'print one line of JSON once it is ready')
  .action(async (path: string, flags: OpenFlags) => (await import('./open.ts')).open(path, flags));

program
  .command('seek')
  .description("find a record in a partition's files, and explain each step")
  .argument('<path>', 'a folder such as DATA/broker-0/orders-0, or one file of batches; it is only read')
  .addOption(new Option('--offset <n>', 'the offset to find').conflicts('time'))
  .addOption(
    new Option('--position <p>', "a byte of a segment, or Kafka's message that gives one").conflicts([
      'offset',
      'time',
    ]),
  )
  .option('--time <t>', 'milliseconds since 1970, or an ISO 8601 time (UTC unless it names a zone)')
  .option('--show-secrets', "print passwords and keys that KRaft's metadata holds")
  .option('--json', 'print one line of JSON')
  .action(async (path: string, flags: SeekFlags) => (await import('./seek.ts')).seek(path, flags));

addDumpCommand(program);
addTransferCommands(program);
addCopyCommand(program);
addSnapshotCommands(program);

program
  .command('verify')
  .description("check Kafka's files, and say what is wrong and what to do")
  .argument('<path>', 'a file, a partition folder, a log directory or a parent of several; it is only read')
  .option('--json', 'print one line of JSON')
  .action(async (path: string, flags: ReportFlags) => (await import('./verify.ts')).verifyPath(path, flags));

program
  .command('rescue')
  .description('copy every readable batch to a new folder with fresh indexes, and report what was lost')
  .argument('<path>', 'a segment, a partition folder or a log directory; it is only read')
  .requiredOption('--out <dir>', 'a new folder outside it, which gets a folder for each partition')
  .option('--json', 'print one line of JSON')
  .action(async (path: string, flags: RescueFlags) => (await import('./rescue.ts')).rescuePath(path, flags));

program
  .command('compare')
  .description("find where a partition's replicas first differ")
  .argument(
    '<paths...>',
    "replicas' folders, their log directories, or a parent of those; they are only read",
  )
  .option('--json', 'print one line of JSON')
  .action(async (paths: string[], flags: ReportFlags) =>
    (await import('./compare.ts')).comparePaths(paths, flags),
  );

// A reader such as `head` may leave early, which is no failure. Windows may call that EOF.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (['EPIPE', 'EOF'].includes(errorCodeOf(error) ?? '')) return;
    if (stream === process.stdout) console.error(`cordwood: The output cannot be written: ${error.message}`);
    prepareExit();
    process.exit(ExitCode.couldNotRun);
  });
}

// The desktop app's script sets this, and with it no Electron app that a command starts would open a window.
delete process.env.ELECTRON_RUN_AS_NODE;

program
  // Left to guess, commander takes the script's path for a command when Electron's runtime runs it.
  .parseAsync(process.argv)
  .catch(async (error: unknown) => {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? ExitCode.done : ExitCode.couldNotRun;
    } else if (error instanceof CordwoodError) {
      (await import('./failure.ts')).fail(error);
    } else {
      console.error('cordwood: unexpected failure:', error);
      process.exitCode = ExitCode.couldNotRun;
    }
  })
  .finally(prepareExit);
