import { once } from 'node:events';
import type { TestContext } from 'vitest';
import { start } from '../support/reference-kafka/run.ts';

type Hooks = Pick<TestContext, 'onTestFailed' | 'onTestFinished'>;

/** Starts a program that ends with the test, at the latest, and prints its output if the test fails. */
export function startInBackground(hooks: Hooks, ...command: Parameters<typeof start>) {
  const child = start(...command);
  const closed = once(child, 'close');
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const stop = async (signal: NodeJS.Signals) => {
    child.kill(signal);
    await closed;
  };
  hooks.onTestFailed(() => console.error(`The output of ${command[0]}:\n${output.slice(-8000)}`));
  hooks.onTestFinished(() => stop('SIGKILL'));
  return { stop, output: () => output, hasExited: () => child.exitCode !== null };
}
