/** Wording about copies that the command line and the window share. */
import type { CopyStatus, PartitionStatus, TopicPlan, TopicStatus } from './api/copy.ts';
import { countOf } from './text.ts';

export const STAGE_NAMES = { planning: 'Reading', copying: 'Copying', verifying: 'Verifying' } as const;

function totalOf(topics: readonly TopicStatus[], figure: 'planned' | 'copied' | 'found'): number {
  return topics.flatMap(({ partitions }) => partitions).reduce((sum, each) => sum + (each[figure] ?? 0), 0);
}

export function isVerified({ planned, copied, found }: PartitionStatus): boolean {
  return copied === planned && found === planned;
}

/** Nothing is left to resume. Such a copy is still listed only if its counts differ. */
export function hasEnded({ topics }: CopyStatus): boolean {
  return topics.every(
    ({ heldConfigs, partitions }) =>
      heldConfigs.length === 0 && partitions.every(({ found }) => found !== null),
  );
}

export function isWhole({ topics }: CopyStatus): boolean {
  return topics.every(({ partitions }) => partitions.every(isVerified));
}

export function describeNames({ source, target }: { source: string; target: string }): string {
  return source === target ? source : `${source} as ${target}`;
}

/** Such as "orders from staging:9092". */
export function describeCopy({
  direction,
  bootstrap,
  topics,
}: Pick<CopyStatus, 'direction' | 'bootstrap'> & { topics: { source: string; target: string }[] }): string {
  const what = topics.length > 3 ? countOf(topics.length, 'topic') : topics.map(describeNames).join(', ');
  const [address] = bootstrap.split(',');
  return `${what} ${direction === 'pull' ? 'from' : 'to'} ${address}`;
}

export function describeTopicPlan({ records, partitionCount, replicationFactor }: TopicPlan): string {
  const partitions = countOf(partitionCount, 'partition');
  return replicationFactor === null
    ? `${countOf(records, 'record')} from ${partitions}, into the topic that is there`
    : `${countOf(records, 'record')}, into a new topic with ${partitions} and ${countOf(replicationFactor, 'replica')}`;
}

export function describeShare({ topics }: CopyStatus): string {
  return `${totalOf(topics, 'copied').toLocaleString('en-US')} of ${countOf(totalOf(topics, 'planned'), 'record')}`;
}

/** What an unfinished copy has yet to put right. */
export function describeHeldConfigs({ topics }: CopyStatus, when = 'until the copy is finished'): string[] {
  return topics
    .filter(({ heldConfigs }) => heldConfigs.length > 0)
    .map(({ target, heldConfigs }) => `${target} has ${heldConfigs.join(', ')} ${when}.`);
}

export function describeVerdict(status: CopyStatus): string {
  const found = totalOf(status.topics, 'found');
  if (!isWhole(status)) {
    return `The counts differ: copied ${describeShare(status)}, and found ${found.toLocaleString('en-US')} in the target`;
  }
  return found === 0
    ? 'There were no records to copy'
    : `Copied ${countOf(found, 'record')}, and verified the count in the target`;
}
