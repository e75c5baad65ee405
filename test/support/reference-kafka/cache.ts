import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';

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
  const draft = mkdtempSync(`${folder}-`);
  try {
    await fill(draft);
    renameSync(draft, folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}
