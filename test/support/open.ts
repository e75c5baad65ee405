import { spawn } from 'node:child_process';
import { splitSource } from '../../src/shared/source-path.ts';
import { watchChild } from './launch/child.ts';
import { PRODUCT_ENV } from './product-env.ts';
import { CLI } from './serve.ts';

/** Runs the built `cordwood open`, behind `wrapper` if there is one. The caller stops it. */
export async function cordwoodOpen(path: string, home: string, wrapper: string[] = []) {
  const [program, ...args] = [...wrapper, process.execPath, CLI, 'open', path, '--json'];
  const child = watchChild(spawn(program, args, { env: { ...PRODUCT_ENV, CORDWOOD_HOME: home } }));
  const { ui } = JSON.parse(await child.waitFor(/\{.*\}(?=\n)/)) as { ui: string };
  return { ...child, ui, id: splitSource(new URL(ui).hash.slice(1)).source };
}
