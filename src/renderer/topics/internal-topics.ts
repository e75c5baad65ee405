import type { TopicSummary } from '../../shared/api/cluster.ts';
import { type InternalTopicName, OFFSETS_TOPIC, TRANSACTIONS_TOPIC } from '../../shared/topic-name.ts';

export const INTERNAL_TOPICS: Record<InternalTopicName, { holds: string; loss: string }> = {
  [OFFSETS_TOPIC]: {
    holds: 'The group coordinators keep committed offsets and group state here.',
    loss: 'Every consumer group loses its members and its committed offsets. Consumers start again where their auto.offset.reset says.',
  },
  [TRANSACTIONS_TOPIC]: {
    holds: 'The transaction coordinators keep their state here.',
    loss: 'Every transactional id is forgotten. Open transactions are left hanging, and hold read_committed consumers back until they are aborted.',
  },
};

/** Those that a user made. The coordinators make theirs unasked. */
export function ownTopics<Topic extends Pick<TopicSummary, 'isInternal'>>(topics: readonly Topic[]): Topic[] {
  return topics.filter(({ isInternal }) => !isInternal);
}
