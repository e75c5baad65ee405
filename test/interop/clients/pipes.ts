/** Clients that run for as long as a test does, with a line for each record of a topic's first partition. */
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { onTestFailed, onTestFinished } from 'vitest';
import { javaProgramArguments, withoutLoggingNotice } from '../../support/reference-kafka/java.ts';
import { start } from '../../support/reference-kafka/run.ts';

export type Pipe = ReturnType<typeof startPipe>;

function startPipe(program: string, args: string[]) {
  const child = start(program, args);
  onTestFinished(() => void child.kill('SIGKILL'));
  const closed = once(child, 'close');
  const lines: string[] = [];
  createInterface(child.stdout).on('line', (line) => lines.push(line));
  let stderr = '';
  child.stderr.on('data', (text) => (stderr += text));
  onTestFailed(() => console.error(`${program}'s standard error:\n${stderr}`));
  // A program that has died explains itself through its exit code and its standard error.
  child.stdin.on('error', () => {});
  return {
    lines,
    stderr: () => withoutLoggingNotice(stderr),
    write: (line: string) => void child.stdin.write(`${line}\n`),
    /** Resolves with the exit code, once every record has been acknowledged or has failed. */
    async end() {
      child.stdin.end();
      await closed;
      return child.exitCode;
    },
  };
}

export async function javaPipe(direction: 'produce' | 'consume', bootstrap: string, topic: string) {
  const program = await javaProgramArguments(join(import.meta.dirname, 'JavaPipe.java'));
  return startPipe('java', [...program, direction, bootstrap, topic]);
}

export function idempotentKcatPipe(bootstrap: string, topic: string) {
  // Without -E, kcat quits once it has lost a connection to each broker, although they have come back.
  const args = ['-P', '-E', '-b', bootstrap, '-t', topic, '-p', '0', '-X', 'enable.idempotence=true'];
  return startPipe('kcat', args);
}
