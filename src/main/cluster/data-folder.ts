/** `cluster.json` marks a folder as ours, and holds its format version and the cluster's id. */
import { dirname, join } from 'node:path';
import { CordwoodError } from '../../shared/errors.ts';
import { isLitter } from '../../shared/file-name.ts';
import type { Controller } from '../controller/controller.ts';
import type { NamingRules } from '../controller/folder-names.ts';
import { metadataDamaged } from '../controller/metadata-log.ts';
import { META_PROPERTIES, randomUuid } from '../format/identity.ts';
import { parsePartitionFolderName } from '../format/partition-folder-name.ts';
import { type Disk, errorCodeOf, replaceFile } from '../system/disk.ts';
import { parseObject } from '../system/json.ts';
import type { System } from '../system/system.ts';
import { LOCK_NAME } from './lock.ts';

const FORMAT_VERSION = 1;
export const CLUSTER_FILE = 'cluster.json';
export const SETTINGS_FILE = 'server.properties';
export const SNAPSHOTS_FOLDER = 'snapshots';
export const UNFINISHED_SNAPSHOTS = join(SNAPSHOTS_FOLDER, '.unfinished');

/** The cluster's id, or null for a folder that is missing or empty. Refuses any other, writing nothing. */
export function readClusterId(disk: Disk, folder: string): string | null {
  const names = namesIn(disk, folder);
  if (names.includes(CLUSTER_FILE)) return parseClusterFile(disk, folder);
  const foreign = names.find((name) => !isHarmless(name));
  if (foreign === undefined) return null;
  const what = names.includes(META_PROPERTIES)
    ? 'looks like a Kafka log directory'
    : `holds other files, such as "${foreign}"`;
  throw refuse(`${folder} is not a Cordwood data folder: it ${what}.`);
}

function namesIn(disk: Disk, folder: string): string[] {
  try {
    return disk.size(folder) === null ? [] : disk.list(folder).map(({ name }) => name);
  } catch (error) {
    if (errorCodeOf(error) !== 'ENOTDIR') throw error;
    throw new CordwoodError(
      'folder-unusable',
      `${folder} cannot be a data folder: it is a file, or lies within one.`,
    );
  }
}

/** What an interrupted first start, a file manager or a fresh volume leaves in an empty folder, or settings for it. */
function isHarmless(name: string): boolean {
  return (
    [`${CLUSTER_FILE}.tmp`, SETTINGS_FILE].includes(name) || name.startsWith(LOCK_NAME) || isLitter(name)
  );
}

/** The caller holds the folder's lock. */
export async function openDataFolder(
  { disk, random }: System,
  folder: string,
): Promise<{ clusterId: string; naming: NamingRules }> {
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
  // Its own name may be new. The folder above is not ours, and need not let itself be opened.
  await disk.sync(dirname(folder)).catch(() => {});
  const foldsCase = disk.size(join(folder, CLUSTER_FILE.toUpperCase())) !== null;
  return { clusterId, naming: { foldsCase, reservesDeviceNames: disk.reservesDeviceNames } };
}

/** For a folder from another system: the copy has merged or dropped the partitions that this disk cannot name. */
export function refuseUnfitTopics(controller: Controller, folder: string): void {
  const problem = controller.folderNameProblem(controller.image.topics());
  if (problem === null) return;
  throw new CordwoodError(
    'folder-unusable',
    `${folder} cannot be used on this disk. ${problem} Delete that topic where the folder came from, and ` +
      'copy the folder again. No partition was changed.',
  );
}

/** For a cluster with no metadata: starting afresh would set aside every partition that its brokers hold. */
export function refuseOrphanedPartitions(disk: Disk, folder: string): void {
  for (const { name, isDirectory } of disk.list(folder)) {
    if (!isDirectory || !/^broker-\d+$/.test(name)) continue;
    const orphan = disk
      .list(join(folder, name))
      .find((entry) => entry.isDirectory && parsePartitionFolderName(entry.name));
    if (orphan) throw metadataDamaged(`it is empty, although ${join(folder, name, orphan.name)} exists`);
  }
}

function parseClusterFile(disk: Disk, folder: string): string {
  const path = join(folder, CLUSTER_FILE);
  const { formatVersion, clusterId } = parseObject(String(disk.readFile(path)));
  if (typeof formatVersion === 'number' && formatVersion > FORMAT_VERSION) {
    throw refuse(
      `${folder} was written by a newer Cordwood: its format is ${formatVersion}, and this release reads ` +
        `format ${FORMAT_VERSION}. Update Cordwood.`,
    );
  }
  if (formatVersion === FORMAT_VERSION && typeof clusterId === 'string' && /^[\w-]{22}$/.test(clusterId)) {
    return clusterId;
  }
  throw refuse(`${path} is damaged or is not Cordwood's. Restore it from a copy.`);
}

function refuse(message: string): CordwoodError {
  return new CordwoodError('folder-unusable', `${message} Nothing in it was changed.`);
}
