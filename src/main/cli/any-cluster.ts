import { CordwoodError } from '../../shared/errors.ts';
import { MAX_INT64 } from '../../shared/offsets.ts';
import type { Remote } from '../../shared/rpc.ts';
import { dataFolderOf } from '../admin/home.ts';
import { withControl } from '../cluster/control-socket.ts';
import type { ClusterControl } from '../cluster/control.ts';
import { readClusterId } from '../cluster/data-folder.ts';
import { warningsLogger } from '../system/logger.ts';
import { realDisk } from '../system/real-disk.ts';

const WEEKS_MS = String(21 * 24 * 3_600_000);
/** Its owner may start this folder with longer limits than the defaults, so nothing expires or is compacted here. */
export const KEEP_EVERYTHING = {
  'log.retention.check.interval.ms': String(MAX_INT64),
  'log.cleaner.backoff.ms': WEEKS_MS,
  'offsets.retention.check.interval.ms': WEEKS_MS,
  'transactional.id.expiration.ms': WEEKS_MS,
};

/** Refuses a folder that no cluster has used, so that a mistyped path does not become one. */
export function existingDataFolder(data: string | undefined): string {
  const folder = dataFolderOf(data);
  if (readClusterId(realDisk, folder) !== null) return folder;
  throw new CordwoodError(
    'not-running',
    `No cluster has run on ${folder}. Start one, or name its data folder with --data.`,
  );
}

export function isRunning(dataFolder: string): Promise<boolean> {
  return withControl(dataFolder, () => Promise.resolve(true)).catch(() => false);
}

/** Acts on the running cluster, or else on one that runs on free ports for just as long as `action` takes. */
export async function withAnyCluster<Value>(
  data: string | undefined,
  action: (cluster: Remote<ClusterControl>) => Promise<Value>,
): Promise<Value> {
  const dataFolder = existingDataFolder(data);
  if (await isRunning(dataFolder)) return withControl(dataFolder, action);
  const [{ hostCluster }, { realSystem }] = await Promise.all([
    import('../cluster/host.ts'),
    import('../system/system.ts'),
  ]);
  const system = realSystem(warningsLogger);
  const hosted = await hostCluster({ dataFolder, port: 0, settings: KEEP_EVERYTHING }, system);
  try {
    return await withControl(dataFolder, action);
  } finally {
    await hosted.close();
  }
}
