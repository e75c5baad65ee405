import { realpathSync } from 'node:fs';
import type { CompareReport } from '../../../shared/api/health.ts';
import { CordwoodError } from '../../../shared/errors.ts';
import { PARTITION_METADATA, parsePartitionMetadata } from '../../format/identity.ts';
import { partitionFolderName } from '../../format/partition-folder-name.ts';
import { discover, type Found } from '../folders/discover.ts';
import type { Unreadable } from '../folders/listing.ts';
import { Findings } from '../verify/findings.ts';
import { Meter, type ProgressListener } from '../walk/meter.ts';
import { bytesOf, chosenSegments, nameWithin } from '../walk/segments.ts';
import { parseTextIfSound } from '../whole-file.ts';
import { compareReplicas } from './compare-replicas.ts';
import type { Replica } from './replica-cursor.ts';

const MAX_REPLICAS = 32;

interface NamedReplica extends Replica {
  name: string;
  unreadable: Unreadable[];
}

/**
 * Compares the replicas of every partition that the paths hold more than once. Files are named from the first path
 * if `isRelative`, and else in full.
 */
export async function compare(
  paths: readonly string[],
  onProgress?: ProgressListener,
  isRelative = paths.length === 1,
): Promise<CompareReport> {
  const sources = paths.map(discover);
  const nameOf = (path: string): string => (isRelative && sources[0] ? nameWithin(sources[0], path) : path);
  // Folders that were named one by one are compared whatever they are called.
  const areNamed = sources.every(({ scope }) => scope === 'partition' || scope === 'file');
  const groups = new Map<string, NamedReplica[]>();
  const seen = new Set<string>();
  const replicas = sources.flatMap(replicasIn);
  for (const replica of replicas) {
    if (seen.size === seen.add(realpathSync.native(replica.path)).size) continue;
    const name = (areNamed ? replicas[0] : replica)?.name ?? '';
    const group = groups.get(name) ?? [];
    if (group.push(replica) > MAX_REPLICAS) {
      throw new CordwoodError(
        'invalid',
        `${name} is there over ${MAX_REPLICAS} times, which is past the limit.`,
      );
    }
    groups.set(name, group);
  }
  const shared = [...groups].filter(([, group]) => group.length > 1);
  if (shared.length === 0) {
    throw new CordwoodError(
      'not-found',
      'No partition is there twice, so there is nothing to compare. Give the folders of two or more replicas, their log directories, or a parent of those.',
      'path',
    );
  }

  const findings = new Findings(nameOf);
  const meter = new Meter(
    bytesOf(shared.flatMap(([, group]) => group.flatMap(({ segments }) => segments))),
    onProgress,
    nameOf,
  );
  for (const { path, problem } of [...sources, ...replicas].flatMap(({ unreadable }) => unreadable)) {
    findings.add('unreadable', path, null, problem);
  }
  const partitions = [];
  for (const [name, group] of shared) {
    compareTopicIds(group, findings);
    partitions.push(await compareReplicas(name, group, meter, findings));
  }
  return { ...findings.list(), partitions, alone: groups.size - shared.length };
}

function replicasIn(found: Found): NamedReplica[] {
  const { file, scope, path } = found;
  const partitions = found.logDirectories.flatMap((directory) => directory.partitions);
  if (file) {
    if (file.kind !== 'log') {
      throw new CordwoodError('invalid', `${path} is not a segment. Give a .log file, or a folder.`);
    }
    return [
      {
        name: file.name,
        path,
        segments: chosenSegments(found, partitions[0]),
        files: partitions[0]?.files ?? [],
        unreadable: [],
      },
    ];
  }
  return partitions
    .filter(({ fate }) => fate === null || scope === 'partition')
    .map((partition) => ({
      ...partition,
      name: partition.isNamed ? partitionFolderName(partition) : partition.topic,
      segments: chosenSegments(found, partition),
    }));
}

function compareTopicIds(replicas: Replica[], findings: Findings): void {
  const ids = replicas.flatMap(({ path, files }) => {
    const id = parseTextIfSound(files, PARTITION_METADATA, parsePartitionMetadata);
    return id === null ? [] : [{ path, id }];
  });
  const [first] = ids;
  const other = ids.find(({ id }) => id !== first?.id);
  if (!first || !other) return;
  findings.add(
    'different-topics',
    other.path,
    null,
    `Its topic id is ${other.id}, but that of ${findings.nameOf(first.path)} is ${first.id}.`,
  );
}
