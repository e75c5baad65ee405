/** An opened path as the screens list it. Of its files' contents, only each `meta.properties` is read. */
import { basename, dirname, relative, sep } from 'node:path';
import type {
  FolderBroker,
  FolderDirectory,
  FolderLocation,
  FolderOverview,
  FolderTopic,
  SetAside,
  StoredPartition,
  StoredReplica,
} from '../../../shared/api/sources.ts';
import { isInternalTopic, METADATA_TOPIC } from '../../../shared/topic-name.ts';
import { type FoundBroker, groupByBroker } from './brokers.ts';
import type { Found, FoundLogDirectory, FoundPartition } from './discover.ts';
import type { FoundFile, Listing } from './listing.ts';

const UNSERVED: FolderLocation = { replica: null, fate: null };

export class Catalog {
  readonly overview: FolderOverview;
  /** In order of name, each with its partitions in order. */
  readonly topics: Map<string, StoredPartition[]>;
  readonly setAside: SetAside[];
  /** All that the window may read, by relative path. For a lone file, `.` leads to that file. */
  readonly folders = new Map<string, FolderLocation & { path: string }>();
  private readonly replicas = new Map<string, Map<number, StoredReplica[]>>();
  private readonly owners = new Map<FoundLogDirectory, number>();
  private readonly leftovers: SetAside[] = [];
  private readonly unreadable: SetAside[] = [];

  constructor(
    readonly found: Found,
    listedAtMs: number,
  ) {
    const { path, scope } = found;
    if (scope === 'file') this.folders.set('.', { ...UNSERVED, path });
    this.noteLeftOut({ files: [], unreadable: found.unreadable });
    const grouped = scope === 'file' ? [] : groupByBroker(found.logDirectories);
    const brokers = grouped.map((broker, place) =>
      this.addBroker(
        broker,
        [grouped[place - 1], grouped[place + 1]].some((other) => other?.nodeId === broker.nodeId),
      ),
    );
    this.topics = new Map(
      [...this.replicas]
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .map(([topic, held]) => [
          topic,
          [...held]
            .sort(([a], [b]) => a - b)
            .map(([partition, replicas]) => ({ topic, partition, replicas })),
        ]),
    );
    this.setAside = [...this.unreadable, ...this.leftovers];
    this.overview = {
      path,
      scope,
      listedAtMs,
      brokers,
      topics: [...this.topics].map(([name, partitions]) => outlineTopic(name, partitions)),
      leftoverCount: this.leftovers.length,
      unreadableCount: this.unreadable.length,
    };
  }

  brokerOf(directory: FoundLogDirectory): number {
    return this.owners.get(directory) ?? 0;
  }

  private addBroker({ id, nodeId, clusterId, directories }: FoundBroker, sharesId: boolean): FolderBroker {
    for (const directory of directories) this.owners.set(directory, id);
    const served = directories.flatMap(({ partitions }) =>
      partitions.flatMap((partition) => this.addPartition(id, partition) ?? []),
    );
    const first = directories[0]?.path ?? '';
    const where =
      this.found.scope === 'parent' && first !== this.found.path ? this.within(first) : basename(first);
    return {
      id,
      name: nodeId === null ? where : `Broker ${nodeId}${sharesId ? ` (${where})` : ''}`,
      clusterId,
      directories: this.found.scope === 'partition' ? [] : directories.map((each) => this.addDirectory(each)),
      replicaCount: served.length,
      sizeBytes: totalSize(served),
    };
  }

  private addDirectory({ path, files }: FoundLogDirectory): FolderDirectory {
    this.folders.set(this.within(path), { ...UNSERVED, path });
    this.noteLeftOut({ files, unreadable: [] });
    const has = (wanted: FoundFile['kind']): boolean => files.some(({ kind }) => kind === wanted);
    return {
      path: this.within(path),
      stoppedCleanly: has('clean-shutdown') || (has('meta-properties') ? false : null),
      fileCount: files.length,
    };
  }

  /** Null for a folder that no broker would serve. */
  private addPartition(broker: number, found: FoundPartition): StoredReplica | null {
    const { path, partition, fate, files, unreadable } = found;
    const folder = this.within(path);
    if (fate !== null) {
      this.folders.set(folder, { path, fate, replica: null });
      this.leftovers.push({ kind: 'folder', path: folder, label: fate, sizeBytes: totalSize(files) });
      this.noteLeftOut({ files: [], unreadable });
      return null;
    }
    // No topic's name has a slash, so a folder named "orders" cannot pass for a replica of orders-0.
    const topic = found.isNamed ? found.topic : `${found.topic}/`;
    this.folders.set(folder, { path, fate, replica: { topic, partition, broker } });
    this.noteLeftOut(found);
    const segments = files.filter(({ kind, leftover }) => kind === 'log' && leftover === null);
    const replica = {
      broker,
      folder,
      segmentCount: segments.length,
      sizeBytes: totalSize(segments),
      leftoverCount: files.filter(({ leftover }) => leftover !== null).length,
      unreadableCount: unreadable.length,
    };
    const held = this.replicas.get(topic) ?? new Map<number, StoredReplica[]>();
    this.replicas.set(topic, held.set(partition, [...(held.get(partition) ?? []), replica]));
    return replica;
  }

  private noteLeftOut({ files, unreadable }: Omit<Listing, 'folders'>): void {
    for (const { path, problem } of unreadable) {
      this.unreadable.push({ kind: 'unreadable', path: this.within(path), problem: withoutPath(problem) });
    }
    for (const { path, leftover: label, sizeBytes } of files) {
      if (label !== null) this.leftovers.push({ kind: 'file', path: this.within(path), label, sizeBytes });
    }
  }

  private within(path: string): string {
    const { scope, path: opened } = this.found;
    return relative(scope === 'file' ? dirname(opened) : opened, path).replaceAll(sep, '/') || '.';
  }
}

function outlineTopic(name: string, partitions: StoredPartition[]): FolderTopic {
  return {
    name,
    isInternal: isInternalTopic(name) || name === METADATA_TOPIC,
    partitions: partitions.map(({ partition }) => partition),
    partitionCount: partitions.length,
    replicationFactor: partitions.reduce((most, { replicas }) => Math.max(most, replicas.length), 0),
    sizeBytes: totalSize(partitions.flatMap(({ replicas }) => replicas)),
  };
}

/** Node's messages end with the call and the whole path, which would push the reason out of sight. */
function withoutPath(problem: string): string {
  return problem.replace(/, \w+ '.*$/s, '');
}

function totalSize(items: readonly { sizeBytes: number }[]): number {
  return items.reduce((total, { sizeBytes }) => total + sizeBytes, 0);
}
