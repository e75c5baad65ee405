import { resolve } from 'node:path';
import type { Login } from '../../shared/api/connections.ts';
import type { CopyProgress, CopyRange, CopyStatus } from '../../shared/api/copy.ts';
import { describeHeldConfigs, isWhole, STAGE_NAMES } from '../../shared/copy-text.ts';
import { CordwoodError } from '../../shared/errors.ts';
import { Copies } from '../admin/copy/copies.ts';
import type { CopyWork } from '../admin/copy/copy-thread.ts';
import { RemoteThread } from '../admin/remote/remote-thread.ts';
import { planOf } from '../browse/copy/journal.ts';
import { withControl } from '../cluster/control-socket.ts';
import type { ClusterControl } from '../cluster/control.ts';
import { escapeControlCharacters } from '../system/logger.ts';
import { shellQuote } from '../system/shell-quote.ts';
import { existingDataFolder } from './any-cluster.ts';
import { planLines, reportLines, unfinishedLines } from './copy-text.ts';
import { ExitCode } from './exit-code.ts';
import { fail } from './failure.ts';
import { printReport, tell } from './output.ts';
import { abortOnSignal, clearProgress } from './progress.ts';
import { progressOf } from './transfer.ts';

export interface CopyFlags extends CopyRange {
  from?: string;
  to?: string;
  commandConfig?: string;
  data?: string;
  as?: string;
  append?: true;
  dryRun?: true;
  json?: true;
  resume?: string;
  list?: true;
  discard?: string;
}

const FLAGS = { append: '--append', as: '--as', resume: '--resume and --discard' };
const ADDRESS_FLAGS = { pull: '--from', push: '--to' };

export async function copy(topics: string[], flags: CopyFlags): Promise<void> {
  const dataFolder = existingDataFolder(flags.data);
  const copies = new Copies(dataFolder);
  const direction = flags.to === undefined ? 'pull' : 'push';
  const signal = abortOnSignal();
  /** Of the copy that may have written something. */
  let begun: string | undefined;

  async function transfer(work: CopyWork): Promise<void> {
    if (flags.resume !== undefined) {
      const { direction: planned } = copies.journal(flags.resume);
      if (planned !== direction) {
        const message = `Copy ${flags.resume} is a ${planned}, so it is resumed with ${ADDRESS_FLAGS[planned]}.`;
        throw new CordwoodError('invalid', message);
      }
      begun = flags.resume;
      return report(await copies.resume(begun, work), flags, []);
    }
    const { as, append, last, since, until } = flags;
    const journal = await copies.plan({ direction, topics, as, append, last, since, until }, work);
    const plan = planOf(journal);
    const lines = planLines(plan);
    if (flags.dryRun) return printReport(plan, flags, () => lines);
    toStandardError(lines);
    begun = journal.id;
    report(await copies.start(journal, work), flags, lines);
  }

  try {
    if (topics.length > 0 && (flags.list ?? flags.resume ?? flags.discard) !== undefined) {
      throw new CordwoodError('invalid', '--list, --resume and --discard take no topics.');
    }
    if (flags.list) {
      const unfinished = await copies.unfinished();
      return printReport({ copies: unfinished }, flags, () =>
        unfinished.length > 0 ? unfinished.flatMap(unfinishedLines) : ['No copy is unfinished.'],
      );
    }
    if (flags.discard !== undefined) {
      const status = (await copies.unfinished()).find(({ id }) => id === flags.discard)?.status;
      await copies.discard(flags.discard);
      const held = status ? describeHeldConfigs(status, 'until you change that') : [];
      for (const message of held) tell(`warning: ${message}`);
      return printReport({ discarded: flags.discard }, flags, () => [
        `Discarded copy ${flags.discard}. What it wrote stays.`,
      ]);
    }
    const login = await loginOf(flags);
    const thread = new RemoteThread(async () => login);
    try {
      await thread.setUnlocked(direction === 'push' && !flags.dryRun);
      await withControl<ClusterControl, void>(dataFolder, (local) =>
        transfer({
          controls: { local, remote: thread.control },
          signal,
          onProgress: showProgress(),
        }),
      );
    } finally {
      await thread.close();
    }
  } catch (error) {
    if (signal.aborted) tell('stopped.');
    else fail(error, FLAGS);
    const stopped = (await copies.unfinished()).find(({ id }) => id === begun);
    if (!stopped || stopped.isRunning) return;
    toStandardError([...unfinishedLines(stopped), `To go on: ${resumeCommand(stopped.id, flags)}`]);
  }
}

async function loginOf({ from, to, commandConfig }: CopyFlags): Promise<Login> {
  const bootstrap = from ?? to;
  if (bootstrap === undefined) {
    throw new CordwoodError(
      'invalid',
      'Name the other cluster: --from ADDRESS pulls, and --to ADDRESS pushes.',
    );
  }
  if (commandConfig === undefined) return { settings: { bootstrap, tls: null, sasl: null }, secrets: {} };
  const { readClientProperties } = await import('../remote/properties/index.ts');
  const { login, notes } = readClientProperties(resolve(commandConfig), bootstrap);
  for (const message of notes) tell(`warning: ${message}`);
  return login;
}

function resumeCommand(id: string, { from, to, commandConfig, data }: CopyFlags): string {
  const flags = Object.entries({ resume: id, from, to, 'command-config': commandConfig, data });
  return [
    'cordwood copy',
    ...flags.flatMap(([name, value]) => (value ? `--${name} ${shellWord(value)}` : [])),
  ].join(' ');
}

function shellWord(text: string): string {
  if (process.platform === 'win32') return /^[\w.:/\\-]+$/.test(text) ? text : `"${text}"`;
  return /^[\w.,:/-]+$/.test(text) ? text : shellQuote(text);
}

function showProgress(): (progress: CopyProgress) => void {
  let shown: { doing: string; show: (progress: CopyProgress) => void } | undefined;
  let told: string | undefined;
  return (progress) => {
    const { setback } = progress;
    if (setback !== undefined && setback !== told) tell(`waiting: ${setback}`);
    told = setback;
    const doing = STAGE_NAMES[progress.stage];
    if (shown?.doing !== doing) shown = { doing, show: progressOf(doing) };
    shown.show(progress);
  };
}

function report(status: CopyStatus, flags: CopyFlags, shown: readonly string[]): void {
  printReport({ ...status, isVerified: isWhole(status) }, flags, () => reportLines(status, shown));
  if (isWhole(status)) return;
  tell(`Copy ${status.id} stays listed until you discard it. See --discard.`);
  process.exitCode = ExitCode.notFoundOrDamaged;
}

function toStandardError(lines: readonly string[]): void {
  clearProgress();
  process.stderr.write(lines.map((line) => `${escapeControlCharacters(line)}\n`).join(''));
}
