import { keepRecent } from '../../../shared/keep-recent.ts';
import { Catalog } from './catalog.ts';
import { discover } from './discover.ts';

/** An older one is listed again when it is next asked about. */
const MAX_CATALOGS = 4;
const catalogs = new Map<string, Catalog>();

/** This thread's listing of an opened path, which is kept until it is forgotten. */
export function catalogOf(path: string): Catalog {
  const catalog = catalogs.get(path) ?? new Catalog(discover(path), Date.now());
  return keepRecent(catalogs, path, catalog, MAX_CATALOGS);
}

export function forgetFolder(path: string): void {
  catalogs.delete(path);
}
