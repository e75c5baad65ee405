import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const SEGMENT = '00000000000000000000.log';
export const UNIQUE_ID = '0123456789abcdef0123456789abcdef';
const EXAMPLE = join(import.meta.dirname, '../fixtures/worked-example/first-0');

/** A log directory whose every partition folder is a copy of the worked example. */
export function writeLogDirectory(path: string, properties: string | null, partitions: string[]): string {
  mkdirSync(path, { recursive: true });
  if (properties !== null) writeFileSync(join(path, 'meta.properties'), properties);
  for (const name of partitions) cpSync(EXAMPLE, join(path, name), { recursive: true });
  return path;
}
