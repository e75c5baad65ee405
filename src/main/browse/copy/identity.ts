/** Offsets and sequence numbers mean nothing in another cluster, or in another topic of the same name. */
import { CordwoodError } from '../../../shared/errors.ts';
import type { CopyContext } from './end.ts';
import { isCounted, type Journal, type TopicEntry } from './journal.ts';

type Side = 'source' | 'target';

/** Of all that a run has yet to copy, by one listing of each cluster. */
export async function requireSameTopics({ from, to }: CopyContext, journal: Journal): Promise<void> {
  const [source, target] = await Promise.all([from.control.overview(), to.control.overview()]);
  for (const [side, { clusterId, topics }] of [
    ['source', source],
    ['target', target],
  ] as const) {
    requireCluster(side, journal, clusterId);
    const ids = new Map(topics.map(({ name, id }) => [name, id]));
    for (const topic of journal.topics) {
      if (!isCounted(topic)) requireId(side, topic, ids.get(topic[side]) ?? null);
    }
  }
}

export async function requireSameTopic(
  { from, to }: CopyContext,
  journal: Journal,
  topic: TopicEntry,
): Promise<void> {
  const [source, target] = await Promise.all([
    from.control.identify(topic.source),
    to.control.identify(topic.target),
  ]);
  for (const [side, { clusterId, topicId }] of [
    ['source', source],
    ['target', target],
  ] as const) {
    requireCluster(side, journal, clusterId);
    requireId(side, topic, topicId);
  }
}

export function gone(side: Side, name: string, idNow: string | null): CordwoodError {
  const fate = idNow === null ? 'deleted' : 'deleted and created again';
  return new CordwoodError(
    'refused',
    `The ${side} topic ${name} has been ${fate} since this copy was planned. Discard the copy, and start a new one.`,
  );
}

function requireCluster(side: Side, journal: Journal, clusterId: string): void {
  const expected = journal[`${side}ClusterId`];
  if (clusterId === expected) return;
  throw new CordwoodError('refused', `This copy's ${side} is cluster ${expected}, and this is ${clusterId}.`);
}

function requireId(side: Side, topic: TopicEntry, idNow: string | null): void {
  const id = topic[`${side}Id`];
  if (id !== null && idNow !== id) throw gone(side, topic[side], idNow);
}
