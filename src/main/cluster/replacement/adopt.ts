/** The cluster's half of a load: it lends a folder, and then takes in the logs that were written there. */
import { join } from 'node:path';
import { CordwoodError } from '../../../shared/errors.ts';
import { isInternalTopic } from '../../../shared/topic-name.ts';
import { nameOf, type Topic } from '../../controller/metadata-image.ts';
import { randomUuid } from '../../format/identity.ts';
import type { Cluster } from '../cluster.ts';
import { leaderOf, offline } from '../coordination/coordinators.ts';
import { emptyPartition, type StoredPartition } from './contents.ts';
import { homeOf } from './describe.ts';
import { replacePartitions } from './replace.ts';
import { dismissSubscribers } from './running-clients.ts';
import { stagingPaths } from './staging.ts';

export interface LoadTarget {
  topic: string;
  /** The topic gets at least so many. */
  partitionCount: number;
  partitions: readonly number[];
  /** Whether records that those partitions hold may go. */
  replace: boolean;
}

export type WrittenLog = Omit<StoredPartition, 'replicas'>;

/** Refuses what can be refused before any file is read. */
export function lendFolder(cluster: Cluster, target: LoadTarget): string {
  planTopic(cluster, target);
  const { disk, random } = cluster.system;
  const id = Buffer.from(randomUuid(random), 'base64url').toString('hex', 0, 6);
  const folder = join(stagingPaths(cluster.options.dataFolder).root, `load-${id}`);
  disk.makeDirectory(folder);
  return folder;
}

export async function adoptLogs(
  cluster: Cluster,
  target: LoadTarget,
  source: string,
  logs: readonly WrittenLog[],
): Promise<void> {
  const { image } = cluster.controller;
  const existing = image.topicNamed(target.topic);
  const existingCount = existing?.partitions.length ?? 0;
  const { id, name, configs, partitions: states } = planTopic(cluster, target);
  const written = new Map(logs.map((log) => [log.index, log]));
  const partitions = states
    .map((state, index) => ({ ...emptyPartition(index, homeOf(state)), ...written.get(index) }))
    .filter(({ index }) => index >= existingCount || written.has(index));
  const plannedAtMs = cluster.system.clock.nowMs();
  const topics = [{ id, name, configs, partitions }];
  // Those that have ever held a record. An offset in any other was set for the records to come.
  const usedPartitions = (): number[] =>
    [...written.keys()].filter((index) => {
      const state = existing?.partitions[index];
      return state && leaderOf(cluster, { topic: existing, index, state })?.replica.log.logEndOffset !== 0n;
    });
  const voidsCommitsIn = usedPartitions();
  await replacePartitions(cluster, {
    plan: {
      replacesEverything: false,
      plannedAtMs,
      topics,
      voidsCommitsIn,
      configs: [],
      producerIdsReservedBelow: 0,
    },
    source,
    text: `The brokers restarted to load records into ${name}.`,
    beforeHalt() {
      const now = image.topicNamed(name);
      const isSameTopic = now?.id === existing?.id && (now?.partitions.length ?? 0) === existingCount;
      if (!isSameTopic || usedPartitions().length !== voidsCommitsIn.length) {
        throw new CordwoodError('refused', `Topic ${name} changed during the load. Nothing was loaded.`);
      }
      planTopic(cluster, target);
    },
    async beforeServing() {
      if (voidsCommitsIn.length > 0) await dismissSubscribers(cluster, name);
    },
  });
}

/** The topic as it will be. */
function planTopic(
  cluster: Cluster,
  { topic: name, partitionCount, partitions, replace }: LoadTarget,
): Topic {
  const { controller } = cluster;
  if (isInternalTopic(name)) {
    const message = `${name} is internal: only its coordinator writes to it. Load it under another name.`;
    throw new CordwoodError('invalid', message, 'name');
  }
  const topic = controller.image.topicNamed(name);
  if (!topic) return controller.createTopic({ name, partitions: partitionCount }, { validateOnly: true });
  for (const index of replace ? [] : partitions) {
    const state = topic.partitions[index];
    if (!state) continue;
    const log = leaderOf(cluster, { topic, index, state })?.replica.log;
    if (!log) throw offline({ topic, index, state });
    if (log.logEndOffset === log.logStartOffset) continue;
    const message = `${nameOf({ topic, index })} has records already. Replace them, or load under another name.`;
    throw new CordwoodError('refused', message, 'replace');
  }
  if (partitionCount <= topic.partitions.length) return topic;
  const added = controller.addPartitions(topic, partitionCount, { validateOnly: true });
  return { ...topic, partitions: [...topic.partitions, ...added] };
}
