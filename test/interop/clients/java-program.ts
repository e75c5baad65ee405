import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { javaProgramArguments } from '../../support/reference-kafka/java.ts';
import { start } from '../../support/reference-kafka/run.ts';

/** Starts a program of this folder that answers each line of JSON with a `result` or an `error`. */
export async function startJavaProgram(sourceFile: string, args: readonly string[] = []) {
  const program = await javaProgramArguments(join(import.meta.dirname, sourceFile));
  const child = start('java', [...program, ...args]);
  const exited = once(child, 'exit');
  let stderr = '';
  child.stderr.on('data', (text) => (stderr += text));
  const replies = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    async ask<Result>(request: object): Promise<Result> {
      child.stdin.write(`${JSON.stringify(request)}\n`);
      const line = await replies.next();
      if (line.done) throw new Error(`${sourceFile} exited:\n${stderr}`);
      const reply = JSON.parse(line.value) as { result: Result; error?: string };
      if (reply.error !== undefined) throw new Error(reply.error);
      return reply.result;
    },
    close: async () => {
      child.kill('SIGKILL');
      await exited;
    },
  };
}
