import { execFile } from 'node:child_process';
import { PRODUCT_ENV } from './product-env.ts';
import { CLI } from './serve.ts';

/** Whether a command logs its progress depends on how busy the machine is. */
const PROGRESS_LINE = /^cordwood: [A-Z][a-z ]+  \d+%  .*\n/gm;

/** Runs the built `cordwood` to its end. */
export function runCli(...args: string[]): Promise<{ code: number | null; stdout: string; stderr: string }> {
  return new Promise((resolve) => {
    const options = { env: PRODUCT_ENV, timeout: 30_000 };
    const child = execFile(process.execPath, [CLI, ...args], options, (_error, stdout, stderr) =>
      resolve({ code: child.exitCode, stdout, stderr: stderr.replace(PROGRESS_LINE, '') }),
    );
  });
}
