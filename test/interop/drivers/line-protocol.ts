/**
 * Drivers in other languages are programs that take the bootstrap servers as their argument, and a command
 * on each line of their input: its name, then its arguments, with spaces between and settings as KEY=VALUE.
 * They print these lines, and log to standard error:
 *
 *   ok                                  the command is done
 *   error TEXT                          the command failed
 *   record PARTITION OFFSET VALUE       the consumer was given a record
 *   failure TEXT                        the consumer raised an error
 *   assigned|revoked|lost PARTITION...  the rebalance listener was called
 */
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { start } from '../../support/reference-kafka/run.ts';
import type { Reports, Session } from './driver.ts';

/** Files a line under `reports`, and says whether it belongs there. */
export function report(line: string, reports: Reports): boolean {
  const [kind, ...words] = line.split(' ');
  if (kind === 'record') {
    reports.records.push({ partition: Number(words[0]), offset: Number(words[1]), value: words[2]! });
  } else if (kind === 'failure') {
    reports.failures.push(words.join(' '));
  } else if (kind === 'assigned' || kind === 'revoked' || kind === 'lost') {
    reports.rebalances.push({ change: kind, partitions: words.map(Number).sort((a, b) => a - b) });
  } else {
    return false;
  }
  return true;
}

export function startLineSession(
  program: string,
  args: readonly string[],
  reports: Reports,
  env?: NodeJS.ProcessEnv,
): Session {
  const child = start(program, args, { env });
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  // A program that has died explains itself through its log.
  child.stdin.on('error', () => {});
  const exited = once(child, 'close').then(([code]) => {
    reports.failures.push(`The driver exited with ${code}`);
    return `error ${program} exited with ${code}:\n${log}`;
  });
  const waiting: ((reply: string) => void)[] = [];
  createInterface(child.stdout).on('line', (line) => {
    if (!report(line, reports)) waiting.shift()?.(line);
  });

  async function ask(...words: (string | number)[]) {
    child.stdin.write(`${words.join(' ')}\n`);
    const reply = await Promise.race([new Promise<string>((resolve) => waiting.push(resolve)), exited]);
    if (reply !== 'ok') throw new Error(`${words[0]}: ${reply}`);
  }

  return {
    create: (...args) => ask('create', ...args),
    produce: (topic, values) => ask('produce', topic, ...values),
    join: (group, topic, settings = {}) =>
      ask('join', group, topic, ...Object.entries(settings).map((entry) => entry.join('='))),
    leave: () => ask('leave'),
    init: (transactionalId) => ask('init', transactionalId),
    begin: () => ask('begin'),
    end: (outcome) => ask('end', outcome),
    copy: (...args) => ask('copy', ...args),
    log: () => log,
    async close() {
      child.kill('SIGKILL');
      await exited;
    },
  };
}
