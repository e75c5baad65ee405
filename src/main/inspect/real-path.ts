import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isWithin } from '../system/paths.ts';

/** Whether `path` is `folder` or lies below it, once links are followed. Neither need exist. */
export function leadsWithin(folder: string, path: string): boolean {
  return isWithin(followLinks(folder), followLinks(path));
}

export function nearestExisting(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}

function followLinks(path: string): string {
  const existing = nearestExisting(path);
  // On Windows, the drive itself may be missing.
  return existsSync(existing) ? join(realpathSync.native(existing), path.slice(existing.length)) : path;
}
