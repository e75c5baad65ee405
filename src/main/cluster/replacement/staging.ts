/**
 * `DATA/staging/` holds what a restore, a reset or a load is about to put in place. Whatever a crash leaves
 * there is finished or removed at the next start.
 *
 *   load-ID/             partitions that a load is writing
 *   new/broker-N/        every replica of the new partitions
 *   old/broker-N/        the replicas that they replace, on their way out
 *   plan-move-out.json   the new replicas are whole and on the device: from here on, the replacement will happen
 *   plan-move-in.json    the same file, once the old replicas are out of the way
 */
import { join } from 'node:path';
import { type Disk, whenAllSettled } from '../../system/disk.ts';

export const STAGING_FOLDER = 'staging';

export type StagingPaths = Record<'root' | 'incoming' | 'outgoing' | 'moveOutPlan' | 'moveInPlan', string>;

export function stagingPaths(dataFolder: string): StagingPaths {
  const root = join(dataFolder, STAGING_FOLDER);
  return {
    root,
    incoming: join(root, 'new'),
    outgoing: join(root, 'old'),
    moveOutPlan: join(root, 'plan-move-out.json'),
    moveInPlan: join(root, 'plan-move-in.json'),
  };
}

export function brokerFolder(parent: string, brokerId: number): string {
  return join(parent, `broker-${brokerId}`);
}

export function syncAll(disk: Disk, paths: Iterable<string>): Promise<void> {
  return whenAllSettled(Array.from(paths, (path) => disk.sync(path)));
}
