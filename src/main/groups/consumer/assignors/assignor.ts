import { groupBy } from '../../../../shared/group-by.ts';
import type { Topic } from '../../../controller/metadata-image.ts';
import type { PartitionKey, PartitionSet } from '../assignment.ts';

export interface Subscriber {
  id: string;
  instanceId: string | null;
  topics: readonly Topic[];
  /** Its target so far. */
  previous: PartitionSet;
}

/** Gives every partition of a subscribed topic to one of its subscribers. The result is by member id. */
export type Assignor = (subscribers: readonly Subscriber[]) => Map<string, Set<PartitionKey>>;

export function subscribersByTopic(subscribers: readonly Subscriber[]): Map<Topic, Subscriber[]> {
  return groupBy(subscribers, ({ topics }) => topics);
}
