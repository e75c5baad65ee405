import type { CallName } from '../../../shared/api/calls.ts';
import type { Catalog } from './catalog.ts';
import { catalogOf } from './catalogs.ts';
import type { FolderGroups } from './groups.ts';

const replayed = new WeakMap<Catalog, FolderGroups>();

/** Answers a question about an opened path's groups or transactions. Their code loads on first use. */
export async function askGroups(path: string, name: CallName, input: object): Promise<unknown> {
  const { readFolderGroups } = await import('./groups.ts');
  const catalog = catalogOf(path);
  const groups =
    replayed.get(catalog) ?? readFolderGroups(catalog.found, (directory) => catalog.brokerOf(directory));
  replayed.set(catalog, groups);
  return groups[name as Extract<CallName, keyof FolderGroups>](input as never);
}
