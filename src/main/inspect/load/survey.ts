import type { GroupPartition } from '../../../shared/api/groups.ts';
import { CordwoodError } from '../../../shared/errors.ts';
import { catalogOf } from '../folders/catalogs.ts';
import { askGroups } from '../folders/group-answers.ts';
import { folderReplicas } from '../folders/topic-replicas.ts';

const MAX_NAMED = 5;

export interface LoadSource {
  topic: string;
  /** As far as the path tells: a broker holds only some of a topic's partitions. */
  partitionCount: number;
  /** The best replica of each. */
  replicas: { partition: number; folder: string }[];
}

export interface CommittedPlace {
  group: string;
  partition: number;
  offset: bigint;
}

/** Without a `topic`, the path must hold just one. */
export function surveyLoad(path: string, topic = onlyTopic(path), only?: number): LoadSource {
  const replicas = folderReplicas(path, topic, only).map(({ partition, view }) => ({
    partition,
    folder: typeof view === 'string' ? view : view.directory,
  }));
  const last = catalogOf(path).topics.get(topic)?.at(-1)?.partition ?? 0;
  // The catalog's mark of a folder that is not named like a partition.
  return { topic: topic.replace(/\/$/, ''), partitionCount: last + 1, replicas };
}

/** What the path's own `__consumer_offsets` says of a topic. */
export async function committedPlaces(path: string, topic: string): Promise<CommittedPlace[]> {
  const query = { topic, start: 0, limit: Infinity };
  const rows = (await askGroups(path, 'groups.partitions', query)) as GroupPartition[];
  return rows.flatMap(({ group, partition, committedOffset: offset }) =>
    offset === null ? [] : { group, partition, offset },
  );
}

function onlyTopic(path: string): string {
  const { topics } = catalogOf(path).overview;
  const names = topics.filter(({ isInternal }) => !isInternal).map(({ name }) => name);
  const [first] = names;
  if (first === undefined) {
    const message = `There is no topic to load in ${path}. Give a partition's folder, or a log directory.`;
    throw new CordwoodError('not-found', message, 'path');
  }
  if (names.length === 1) return first;
  const listed = names.slice(0, MAX_NAMED).join(', ') + (names.length > MAX_NAMED ? ', …' : '');
  throw new CordwoodError('invalid', `${path} holds ${names.length} topics (${listed}). Name one.`, 'topic');
}
