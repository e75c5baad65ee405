/**
 * Clients are processes, so that they can be killed. Each has one role, and finishes when its input ends.
 *
 *   produce                             takes   NUMBER TOPIC PARTITION KEY [VALUE]
 *                                       prints  acknowledged NUMBER OFFSET
 *   consume GROUP PROTOCOL TOPIC        prints  assigned PARTITION TIME
 *                                               record PARTITION OFFSET KEY
 *                                               committed PARTITION OFFSET TIME
 *   transform GROUP SOURCE TARGET SEED  prints  committed, or aborted, which is also the value of each output
 *   visit PREFIX                        prints  visited
 *                                               misread TEXT
 */
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pythonPackages } from '../../../test/interop/drivers/python-packages.ts';
import { javaProgramArguments, withoutLoggingNotice } from '../../../test/support/reference-kafka/java.ts';
import { start } from '../../../test/support/reference-kafka/run.ts';
import { PATIENCE_MS, type Soak } from '../soak.ts';

const JAVA_ARGUMENTS = await javaProgramArguments(join(import.meta.dirname, 'SoakClient.java'));
const PYTHON_ENV = { PYTHONPATH: await pythonPackages() };

const LAUNCHERS = {
  java: (args: string[]) => start('java', [...JAVA_ARGUMENTS, ...args]),
  librdkafka: (args: string[]) =>
    start('python3', ['-B', join(import.meta.dirname, 'client.py'), ...args], { env: PYTHON_ENV }),
  kcat: (args: string[]) => start('kcat', ['-b', ...args]),
};

export type Library = keyof typeof LAUNCHERS;

export interface Client {
  write(text: string): void;
  /** Ends its input, and resolves once all that it printed has been heard. So does `kill`. */
  finish(): Promise<void>;
  kill(): Promise<void>;
}

/** It is a problem if the client ends with an error, or does not finish when told to. */
export function startClient(
  soak: Soak,
  library: Library,
  args: string[],
  hear: (words: string[]) => void,
): Client {
  const child = LAUNCHERS[library]([soak.product.bootstrap, ...args]);
  const name = `${library} ${args.join(' ')}`;
  let stderr = '';
  child.stderr.on('data', (text) => (stderr = (stderr + text).slice(-3000)));
  // A program that has died explains itself through its exit code and its standard error.
  child.stdin.on('error', () => {});
  createInterface(child.stdout).on('line', (line) => hear(line.split(' ')));
  const closed = once(child, 'close').then(([code, signal]) => {
    if (code === 0 || child.killed) return;
    soak.report('A client failed', `${name} ended with ${code ?? signal}: ${withoutLoggingNotice(stderr)}`);
  });
  return {
    write: (text) => void child.stdin.write(text),
    async finish() {
      child.stdin.end();
      const timer = setTimeout(() => {
        soak.report('A client did not finish', name);
        child.kill('SIGKILL');
      }, 2 * PATIENCE_MS);
      await closed;
      clearTimeout(timer);
    },
    kill() {
      child.kill('SIGKILL');
      return closed;
    },
  };
}
