import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { errorCodeOf } from '../../../src/main/system/disk.ts';

const CACHE_FOLDER = join(import.meta.dirname, '../../../.cache/kafka');

const filling = new Map<string, Promise<string>>();

/**
 * A folder that `fill` makes once for each value of `inputs`. It appears by a rename, so that processes
 * that ask at the same time each get a complete one.
 */
export async function cachedFolder(
  name: string,
  inputs: readonly string[],
  fill: (folder: string) => Promise<unknown>,
): Promise<string> {
  const digest = createHash('sha256').update(JSON.stringify(inputs)).digest('hex').slice(0, 12);
  const folder = join(CACHE_FOLDER, name, digest);
  if (existsSync(folder)) return folder;
  if (!filling.has(folder)) filling.set(folder, create(folder, fill));
  return filling.get(folder)!;
}

async function create(folder: string, fill: (folder: string) => Promise<unknown>): Promise<string> {
  mkdirSync(dirname(folder), { recursive: true });
  const lock = join(dirname(folder), 'lock');
  while (!tryLock(lock)) await setTimeout(100);
  const draft = mkdtempSync(`${folder}-`);
  try {
    if (existsSync(folder)) return folder;
    await fill(draft);
    renameSync(draft, folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
    rmSync(lock, { force: true });
  }
  return folder;
}

/** Test files run in several processes, which must neither do one job twice nor run two Mavens on one repository. */
function tryLock(path: string): boolean {
  try {
    writeFileSync(path, String(process.pid), { flag: 'wx' });
    return true;
  } catch (error) {
    if (errorCodeOf(error) !== 'EEXIST') throw error;
  }
  try {
    process.kill(Number(readFileSync(path, 'utf8')) || process.pid, 0);
  } catch (error) {
    if (errorCodeOf(error) === 'ESRCH') rmSync(path, { force: true });
  }
  return false;
}
