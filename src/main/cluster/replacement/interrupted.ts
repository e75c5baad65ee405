import { join } from 'node:path';
import { messageOf } from '../../../shared/errors.ts';
import { once } from '../../system/once.ts';
import { UNFINISHED_SNAPSHOTS } from '../data-folder.ts';
import type { Site } from './finish.ts';
import { stagingPaths } from './staging.ts';

// Loaded only where there is something to finish, so that an ordinary start does not pay for it.
export const loadFinish = once(() => import('./finish.ts'));
export const loadShelf = once(() => import('../snapshots/shelf.ts'));

/** Finishes or undoes a restore, reset, load or save that was cut short. Every broker is down. */
export async function finishInterrupted(site: Site): Promise<void> {
  const { disk, log } = site.system;
  const { dataFolder } = site.options;
  const { root } = stagingPaths(dataFolder);
  // Leftovers only take room, so one that another program holds open need not stop a start.
  const warn = (error: unknown): void =>
    log('warning', `Could not remove unfinished files: ${messageOf(error)}`);
  if (disk.size(root) !== null) {
    const { finishReplacement } = await loadFinish();
    if (await finishReplacement(site)) {
      log('warning', 'Finished a restore, reset or load that had been cut short.');
    }
    await disk.removeDirectory(root).catch(warn);
  }
  if (disk.size(join(dataFolder, UNFINISHED_SNAPSHOTS)) !== null) {
    const { Shelf } = await loadShelf();
    await new Shelf(disk, dataFolder).tidy().catch(warn);
  }
}
