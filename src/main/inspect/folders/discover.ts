/** Works out what a path is, and finds the partitions at or below it, from names and sizes alone. */
import { realpathSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { CordwoodError, messageOf } from '../../../shared/errors.ts';
import { classifyFile, type LogFileKind, type LogFileName } from '../../../shared/log-file-name.ts';
import { parsePartitionFolderName, type TopicPartition } from '../../format/partition-folder-name.ts';
import { CLUSTER_FILE, SNAPSHOTS_FOLDER } from '../../cluster/data-folder.ts';
import { STAGING_FOLDER } from '../../cluster/replacement/staging.ts';
import { errorCodeOf } from '../../system/disk.ts';
import { type FoundFile, type Listing, listFolder, type Unreadable } from './listing.ts';

export interface FoundPartition extends TopicPartition, Listing {
  path: string;
  /** Set for a folder that a broker does not serve, and whose offsets may repeat a served one's. */
  fate: 'delete' | 'future' | 'stray' | null;
  /** False if its name is not a partition's. It then stands as partition 0 of a topic of that name. */
  isNamed: boolean;
}

export interface FoundLogDirectory {
  path: string;
  /** Its checkpoints and the like, which tell of a partition also when only that was asked for. */
  files: FoundFile[];
  partitions: FoundPartition[];
  /** Subfolders that are no partitions. Empty unless the whole directory was asked for. */
  otherFolders: string[];
}

export interface Found {
  path: string;
  scope: 'file' | 'partition' | 'log-directory' | 'parent';
  /** Set if a file was asked for. Its partition, if it lies in one, is listed whole, as its context. */
  file: FoundFile | null;
  logDirectories: FoundLogDirectory[];
  /** Outside partitions, which list their own. */
  unreadable: Unreadable[];
}

/** How far below a parent log directories are looked for, and through how many other folders. */
const MAX_DEPTH = 6;
const MAX_SEARCHED_FOLDERS = 10_000;
/** How far below a folder with segments other logs are looked for. */
const LOOK_AHEAD_DEPTH = 2;
/** Tiered storage keeps indexes there, of no partition. */
export const REMOTE_INDEX_CACHE = 'remote-log-index-cache';

const PARTITION_FILES = new Set<LogFileKind>([
  'log',
  'index',
  'timeindex',
  'txnindex',
  'producer-snapshot',
  'leader-epoch-checkpoint',
  'partition-metadata',
]);
const IDENTITY_FILES = new Set<LogFileKind>(['leader-epoch-checkpoint', 'partition-metadata']);
const DIRECTORY_FILES = new Set<LogFileKind>(['offset-checkpoint', 'meta-properties', 'clean-shutdown']);
const KINDS_BY_EXTENSION: Readonly<Record<string, LogFileKind>> = {
  '.index': 'index',
  '.timeindex': 'timeindex',
  '.txnindex': 'txnindex',
  '.snapshot': 'producer-snapshot',
  '.checkpoint': 'metadata-snapshot',
};

export function discover(given: string): Found {
  const path = resolve(given);
  const stats = statOrRefuse(path);
  if (stats.isFile()) return discoverFile(path, stats.size);
  if (!stats.isDirectory()) throw new CordwoodError('invalid', `${path} is neither a file nor a folder.`);
  const listing = listFolder(path);
  const denied = listing.unreadable.find((entry) => entry.path === path);
  if (denied) throw new CordwoodError('folder-unusable', `${path} cannot be read: ${denied.problem}`);
  if (isPartition(path, listing)) {
    return { path, scope: 'partition', file: null, logDirectories: [around(path, listing)], unreadable: [] };
  }

  const { logDirectories, unreadable } = search(path, listing);
  if (logDirectories.length === 0) {
    const hint = unreadable[0] ? ` ${unreadable[0].path} could not be read: ${unreadable[0].problem}` : '';
    throw new CordwoodError(
      'not-found',
      `There are no Kafka files in ${path}. Expected a segment such as 00000000000000000000.log, a partition ` +
        `folder such as orders-0, or a log directory, at most ${MAX_DEPTH} levels down.${hint}`,
      'path',
    );
  }
  const isOne = logDirectories.length === 1 && logDirectories[0]?.path === path;
  return { path, scope: isOne ? 'log-directory' : 'parent', file: null, logDirectories, unreadable };
}

function statOrRefuse(path: string): Stats {
  try {
    return statSync(path);
  } catch (error) {
    if (errorCodeOf(error) === 'ENOENT') {
      throw new CordwoodError('not-found', `${path} does not exist.`, 'path');
    }
    throw new CordwoodError('folder-unusable', `${path} cannot be read: ${messageOf(error)}`);
  }
}

/** A file that was renamed on its way here is taken for a segment, unless its extension says otherwise. */
export function classifyLoneFile(name: string): LogFileName {
  const named = classifyFile(name);
  return named.kind === 'other' ? { ...named, kind: KINDS_BY_EXTENSION[extname(name)] ?? 'log' } : named;
}

function discoverFile(path: string, sizeBytes: number): Found {
  const name = basename(path);
  const file = { ...classifyLoneFile(name), name, path, sizeBytes };
  const folder = dirname(path);
  const listing = listFolder(folder);
  const directory = holds(listing, PARTITION_FILES)
    ? around(folder, listing)
    : { path: folder, files: [file], partitions: [], otherFolders: [] };
  return { path, scope: 'file', file, logDirectories: [directory], unreadable: [] };
}

function around(partitionPath: string, listing: Listing): FoundLogDirectory {
  const path = dirname(partitionPath);
  const files = listFolder(path).files.filter(({ kind }) => DIRECTORY_FILES.has(kind));
  return { path, files, partitions: [toPartition(partitionPath, listing)], otherFolders: [] };
}

function search(root: string, rootListing: Listing): Pick<Found, 'logDirectories' | 'unreadable'> {
  const found: Pick<Found, 'logDirectories' | 'unreadable'> = { logDirectories: [], unreadable: [] };
  const seen = new Set<string>();
  const visit = (path: string, listing: Listing, depth: number): void => {
    const isLogDirectory = holds(listing, DIRECTORY_FILES);
    const directory: FoundLogDirectory = { path, files: listing.files, partitions: [], otherFolders: [] };
    const place = found.logDirectories.length;
    found.unreadable.push(...listing.unreadable);
    const isDataFolder = listing.files.some(({ name }) => name === CLUSTER_FILE);
    for (const name of listing.folders) {
      // These would pass for more brokers. A snapshot can be opened by itself.
      if (isDataFolder && (name === SNAPSHOTS_FOLDER || name === STAGING_FOLDER)) continue;
      const child = join(path, name);
      // A link may lead back up, or to a folder that has been counted.
      if (seen.size === seen.add(realPathOf(child)).size) continue;
      const inside = listFolder(child);
      // "broker-1" is named like a partition, so a name counts only for an empty folder beside Kafka's own files.
      const isCache = name === REMOTE_INDEX_CACHE;
      if (
        (!isCache && isPartition(child, inside)) ||
        (isLogDirectory && parseFolderName(name) && !holds(inside, DIRECTORY_FILES))
      ) {
        directory.partitions.push(toPartition(child, inside));
        continue;
      }
      directory.otherFolders.push(name);
      if (++searched > MAX_SEARCHED_FOLDERS) {
        throw new CordwoodError(
          'invalid',
          `${root} has over ${MAX_SEARCHED_FOLDERS} folders that are not Kafka's. Give one nearer to the logs.`,
        );
      }
      if (depth < MAX_DEPTH && !isCache) visit(child, inside, depth + 1);
    }
    if (isLogDirectory || directory.partitions.length > 0 || holds(listing, PARTITION_FILES)) {
      found.logDirectories.splice(place, 0, directory);
    }
  };
  let searched = 0;
  seen.add(realPathOf(root));
  visit(root, rootListing, 0);
  return found;
}

/** A segment that someone left in a log directory, or above one, must not hide the partitions there. */
function isPartition(path: string, listing: Listing): boolean {
  if (!holds(listing, PARTITION_FILES)) return false;
  if (parseFolderName(basename(path)) && holds(listing, IDENTITY_FILES)) return true;
  return !hasLogsBelow(path, listing, LOOK_AHEAD_DEPTH);
}

function hasLogsBelow(path: string, { folders }: Listing, depth: number): boolean {
  return folders.some((name) => {
    const child = join(path, name);
    const inside = listFolder(child);
    if (holds(inside, DIRECTORY_FILES) || (holds(inside, PARTITION_FILES) && parseFolderName(name))) {
      return true;
    }
    return depth > 1 && hasLogsBelow(child, inside, depth - 1);
  });
}

/** Files of a partition that lie in no partition's folder, and so are in no log. */
export function looseFilesOf({ files }: FoundLogDirectory): FoundFile[] {
  return files.filter(({ kind, leftover }) => PARTITION_FILES.has(kind) && !leftover);
}

function toPartition(path: string, listing: Listing): FoundPartition {
  const named = parseFolderName(basename(path));
  return {
    ...listing,
    path,
    isNamed: named !== null,
    ...(named ?? { topic: basename(path), partition: 0, fate: null }),
  };
}

function parseFolderName(name: string): (TopicPartition & Pick<FoundPartition, 'fate'>) | null {
  const [, stem = name, fate] = /^(.+)\.[0-9a-f]{32}-(delete|future|stray)$/.exec(name) ?? [];
  const named = parsePartitionFolderName(stem);
  return named && { ...named, fate: (fate as FoundPartition['fate'] | undefined) ?? null };
}

function holds({ files }: Listing, kinds: ReadonlySet<LogFileKind>): boolean {
  return files.some(({ kind }) => kinds.has(kind));
}

function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}
