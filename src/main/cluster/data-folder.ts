/** `cluster.json` marks a folder as ours, and holds its format version and the cluster's id. */
import { join } from 'node:path';
import { CordwoodError } from '../../shared/errors.ts';
import { META_PROPERTIES, randomUuid } from '../format/identity.ts';
import { type Disk, replaceFile } from '../system/disk.ts';
import type { System } from '../system/system.ts';

const FORMAT_VERSION = 1;
const CLUSTER_FILE = 'cluster.json';
export const LOCK_NAME = '.cordwood-lock';
/** What an interrupted first start, a file manager or a fresh volume leaves in an empty folder. */
const HARMLESS = new Set([`${CLUSTER_FILE}.tmp`, '.DS_Store', 'Thumbs.db', 'desktop.ini', 'lost+found']);

/** The cluster's id, or null for a folder that is missing or empty. Refuses any other, writing nothing. */
export function readClusterId(disk: Disk, folder: string): string | null {
  if (disk.size(folder) === null) return null;
  const names = disk.list(folder).map(({ name }) => name);
  if (names.includes(CLUSTER_FILE)) return parseClusterFile(disk, folder);
  const foreign = names.find((name) => !HARMLESS.has(name) && !name.startsWith(LOCK_NAME));
  if (foreign === undefined) return null;
  const what = names.includes(META_PROPERTIES)
    ? 'looks like a Kafka log directory'
    : `holds other files, such as "${foreign}"`;
  throw refuse(`${folder} is not a Cordwood data folder: it ${what}. Choose an empty or new folder.`);
}

/** The caller holds the folder's lock. */
export async function openDataFolder(
  { disk, random }: System,
  folder: string,
): Promise<{ clusterId: string; foldsCase: boolean }> {
  let clusterId = readClusterId(disk, folder);
  if (clusterId === null) {
    clusterId = randomUuid(random);
    disk.makeDirectory(folder);
    await replaceFile(
      disk,
      join(folder, CLUSTER_FILE),
      `${JSON.stringify({ formatVersion: FORMAT_VERSION, clusterId })}\n`,
    );
    await disk.sync(folder);
  }
  return { clusterId, foldsCase: disk.size(join(folder, CLUSTER_FILE.toUpperCase())) !== null };
}

function parseClusterFile(disk: Disk, folder: string): string {
  const path = join(folder, CLUSTER_FILE);
  const { formatVersion, clusterId } = parseObject(String(disk.readFile(path)));
  if (typeof formatVersion === 'number' && formatVersion > FORMAT_VERSION) {
    throw refuse(
      `${folder} was written by a newer Cordwood: its format is ${formatVersion}, and this release reads ` +
        `format ${FORMAT_VERSION}. Update Cordwood, or choose another folder.`,
    );
  }
  if (formatVersion === FORMAT_VERSION && typeof clusterId === 'string' && /^[\w-]{22}$/.test(clusterId))
    return clusterId;
  throw refuse(`${path} is damaged or is not Cordwood's. Restore it, or choose another folder.`);
}

/** Empty for anything but a JSON object. */
export function parseObject(text: string): Record<string, unknown> {
  try {
    // Some Windows editors add a byte order mark, which `trim` removes.
    return { ...(JSON.parse(text.trim()) as object) };
  } catch {
    return {};
  }
}

function refuse(message: string): CordwoodError {
  return new CordwoodError('folder-unusable', `${message} Nothing in it was changed.`);
}
