import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../../shared/errors.ts';
import { classifyFile, type LogFileName } from '../../../shared/log-file-name.ts';
import { isSystemError } from '../../system/disk.ts';

export interface FoundFile extends LogFileName {
  name: string;
  path: string;
  sizeBytes: number;
}

export interface Unreadable {
  path: string;
  problem: string;
}

export interface Listing {
  /** In order of name, and so of offset. */
  files: FoundFile[];
  folders: string[];
  unreadable: Unreadable[];
}

/** Names and sizes, through links. A pipe or a device is unreadable, since opening one could block for ever. */
export function listFolder(folder: string): Listing {
  const listing: Listing = { files: [], folders: [], unreadable: [] };
  const attempt = (path: string, action: () => void): void => {
    try {
      action();
    } catch (error) {
      if (!isSystemError(error)) throw error;
      listing.unreadable.push({ path, problem: messageOf(error) });
    }
  };
  attempt(folder, () => {
    const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    for (const entry of entries) {
      const { name } = entry;
      const path = join(folder, name);
      attempt(path, () => {
        if (entry.isDirectory()) return void listing.folders.push(name);
        // Beside a running broker a file may go at any moment. A broken link is worth a word.
        const found = statSync(path, { throwIfNoEntry: entry.isSymbolicLink() });
        if (found?.isDirectory()) listing.folders.push(name);
        else if (found?.isFile()) {
          // A spread is slower, which shows at 25,000 files.
          const { kind, offset, leftover } = classifyFile(name);
          listing.files.push({ kind, offset, leftover, name, path, sizeBytes: found.size });
        } else if (found) listing.unreadable.push({ path, problem: 'It is not a regular file.' });
      });
    }
  });
  return listing;
}
