import { lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { CommandStatus } from '../../../shared/bridge.ts';
import { shellQuote } from '../../system/shell-quote.ts';
import { MARK } from './script.ts';

const MAX_SCRIPT_BYTES = 256 * 1024;

export interface ScriptFile {
  path: string;
  text: string;
  /** Runs a shell command with the rights that the folder needs, if this user lacks them. */
  elevate?: (command: string) => Promise<unknown>;
}

export function stateOf({ path, text }: ScriptFile): CommandStatus['state'] {
  try {
    // A link is somebody else's, even one that leads nowhere or to a script of ours.
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return 'absent';
    const found = stats.isFile() && stats.size <= MAX_SCRIPT_BYTES ? readFileSync(path, 'utf8') : '';
    if (found === text) return 'installed';
    return found.split('\n', 2)[1]?.includes(MARK) ? 'outdated' : 'foreign';
  } catch {
    return 'foreign';
  }
}

export async function installScript(file: ScriptFile): Promise<void> {
  const { path, text, elevate } = file;
  const isThere = isOurs(file);
  if (elevate) {
    const quoted = shellQuote(path);
    const steps = [
      `mkdir -p ${shellQuote(dirname(path))}`,
      ...(isThere ? [`rm ${quoted}`] : []),
      // Like `wx` below, -C refuses a file that has appeared meanwhile.
      'set -C',
      `printf %s ${shellQuote(text)} > ${quoted}`,
      `chmod 755 ${quoted}`,
    ];
    await elevate(steps.join(' && '));
    return;
  }
  mkdirSync(dirname(path), { recursive: true });
  if (isThere) rmSync(path);
  writeFileSync(path, text, { flag: 'wx', mode: 0o755 });
}

export async function removeScript(file: ScriptFile): Promise<void> {
  if (!isOurs(file)) return;
  if (file.elevate) await file.elevate(`rm ${shellQuote(file.path)}`);
  else rmSync(file.path);
}

/** False if there is no file. Throws for somebody else's. */
function isOurs(file: ScriptFile): boolean {
  const state = stateOf(file);
  if (state === 'foreign') throw new Error(`${file.path} is not this app's, so it was left alone.`);
  return state !== 'absent';
}
