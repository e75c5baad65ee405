import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** An empty folder that goes when this process exits. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'cordwood-bench-'));
  // A server that has only just been killed may still add a file.
  process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}
