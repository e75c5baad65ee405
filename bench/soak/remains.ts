/** Stops the product, and checks what it leaves: its log and its files. */
import { run } from '../../test/support/reference-kafka/run.ts';
import { CLI } from '../../test/support/serve.ts';
import type { Soak } from './soak.ts';

/** The logger escapes the line breaks of a stack. */
const ERROR_OR_STACK = /^\S+ error |(^|\\u000a)\s+at \S|^\(node:\d+\)/;

export async function checkRemains(soak: Soak): Promise<string> {
  const { product } = soak;
  await soak.settle('A transaction is still open', async () => {
    const { transactions } = await product.app['transactions.list']({ start: 0, limit: 1 });
    return transactions[0] && `${transactions[0].transactionalId} is ${transactions[0].state}`;
  });
  const exitCode = await product.stop();
  if (exitCode !== 0) soak.report('The product did not stop cleanly', `It exited with ${exitCode}`);
  for (const line of product.output().split('\n')) {
    if (ERROR_OR_STACK.test(line)) soak.report('An error was logged', line);
  }
  const verified = await run(process.execPath, [CLI, 'verify', product.dataFolder]);
  if (verified.exitCode !== 0) {
    soak.report('`cordwood verify` found damage', verified.stdout + verified.stderr);
  }
  return `\`cordwood verify\` said: ${verified.stdout.trim().split('\n').at(-1)}`;
}
