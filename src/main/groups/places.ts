/** Where groups stand in their partitions, in the orders that they are listed in. */
import type { GroupMember } from '../../shared/api/groups.ts';
import { compareText } from '../../shared/text.ts';
import { partitionFolderName, type TopicPartition } from '../format/partition-folder-name.ts';
import type { CommittedOffset } from './offset-store.ts';

/** A partition that a group has committed an offset for, or has been assigned. */
export interface Place<Offset = CommittedOffset> extends TopicPartition {
  group: string;
  committed?: Offset;
  owner?: GroupMember;
}

/** What only a reader of the partition's batches can tell. */
export const UNCOUNTED = { lag: null, nextOffset: null, nextTimestamp: null, heldBackFrom: null };

/** In order of topic and partition. */
export function mergePlaces<Offset extends TopicPartition>(
  group: string,
  offsets: readonly Offset[],
  members: readonly GroupMember[],
): Place<Offset>[] {
  const places = new Map<string, Place<Offset>>();
  const add = ({ topic, partition }: TopicPartition, fields: Partial<Place<Offset>>): void => {
    const name = partitionFolderName({ topic, partition });
    places.set(name, { group, topic, partition, ...places.get(name), ...fields });
  };
  for (const committed of offsets) add(committed, { committed });
  for (const owner of members) {
    for (const { topic, partitions } of owner.assignment ?? []) {
      for (const partition of partitions) add({ topic, partition }, { owner });
    }
  }
  return [...places.values()].sort((a, b) => compareText(a.topic, b.topic) || a.partition - b.partition);
}
