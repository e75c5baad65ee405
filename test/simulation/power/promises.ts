/** What the cluster has said is on the device, and whether it still is. */
import { join } from 'node:path';
import type { Cluster } from '../../../src/main/cluster/cluster.ts';
import { leaderOf } from '../../../src/main/cluster/coordination/coordinators.ts';
import { recordsOf } from '../../snapshots/contents.ts';
import { batchesIn } from '../log-files.ts';
import type { MemoryFile, MemoryFiles } from '../memory-files.ts';

/** Among a setting's values, while it is unknown which it has. */
export const ANY = 'any';

interface Written {
  offset: number;
  key: string;
  value: string;
  isPromised: boolean;
}

/** The acknowledged records of a topic's one partition, from its creation or a restore on. */
export class TopicPromises {
  records: Written[] = [];
  /** Whether it exists. Undefined from when a change is asked for until it is acknowledged. */
  exists: boolean | undefined = false;
  /** The values that its setting may have: the last acknowledged one, and those asked for since. */
  settings: (string | undefined)[] = [undefined];
  /** How far a deletion of records was asked to go. */
  deletedBelow = 0;

  constructor(
    readonly name: string,
    readonly configs: Record<string, string>,
    readonly replicationFactor: number,
  ) {}

  promiseBelow(offset: number) {
    for (const record of this.records) record.isPromised ||= record.offset < offset;
  }

  /** Those that it lacks. Compaction may take a record only for a later one of its key. */
  findLost(cluster: Cluster) {
    const held = readTopic(cluster, this.name);
    const compacts = this.configs['cleanup.policy'] === 'compact';
    return this.records.filter(
      ({ offset, key, value }) =>
        offset >= this.deletedBelow &&
        !held.includes(`${offset} ${key}=${value}`) &&
        !(compacts && held.some((other) => parseInt(other) > offset && other.includes(` ${key}=`))),
    );
  }
}

export function leaderOfTopic(cluster: Cluster, name: string) {
  const topic = cluster.controller.image.topicNamed(name);
  return topic && leaderOf(cluster, { topic, index: 0, state: topic.partitions[0]! });
}

export function readTopic(cluster: Cluster, name: string) {
  const leader = leaderOfTopic(cluster, name);
  return leader ? recordsOf(leader.replica.log) : [];
}

/** Takes down each replica's batches below its recovery point. The result names one that the files have since lost. */
export function noteFlushedBatches(cluster: Cluster, files: MemoryFiles) {
  const replicas = cluster.nodes.flatMap(({ broker }) => [...(broker?.store.all() ?? [])]);
  const flushed = replicas
    .filter(({ log }) => !log.config.compact)
    .map(({ log: { directory, recoveryPoint, logStartOffset } }) => ({
      directory,
      batches: batchesOf(files, directory).filter(
        ({ endOffset }) => endOffset <= recoveryPoint && endOffset > logStartOffset,
      ),
    }));
  return () => {
    for (const { directory, batches } of flushed) {
      const held = new Map(batchesOf(files, directory).map((batch) => [batch.baseOffset, batch.checksum]));
      const lost = batches.find(({ baseOffset, checksum }) => held.get(baseOffset) !== checksum);
      if (lost) return `${directory} lost offset ${lost.baseOffset}, below its recovery point.`;
    }
    return null;
  };
}

function batchesOf(files: MemoryFiles, directory: string) {
  const folder = files.find(directory);
  return [...(folder instanceof Map ? folder.keys() : [])]
    .filter((name) => /^\d+\.log$/.test(name))
    .flatMap((name) => batchesIn((files.find(join(directory, name)) as MemoryFile).bytes))
    .toReversed();
}
