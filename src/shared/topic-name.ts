import { MAX_TOPIC_NAME_LENGTH } from './limits.ts';

/** Why Kafka would refuse this topic name, or null when it is legal. */
export function topicNameProblem(name: string): string | null {
  if (name === '') return 'A topic name cannot be empty.';
  if (name === '.' || name === '..') return `A topic cannot be named "${name}".`;
  if (name.length > MAX_TOPIC_NAME_LENGTH) {
    return `A topic name has at most ${MAX_TOPIC_NAME_LENGTH} characters; this one has ${name.length}.`;
  }
  const illegal = /[^A-Za-z0-9._-]/u.exec(name)?.[0];
  if (illegal === undefined) return null;
  const shown = illegal === ' ' ? 'a space' : JSON.stringify(illegal);
  return `A topic name cannot contain ${shown}. Use ASCII letters, digits, ".", "_" and "-".`;
}

export const OFFSETS_TOPIC = '__consumer_offsets';
export const TRANSACTIONS_TOPIC = '__transaction_state';
/** KRaft's log. It has a partition's folder, though no client sees it as a topic. */
export const METADATA_TOPIC = '__cluster_metadata';

export type InternalTopicName = typeof OFFSETS_TOPIC | typeof TRANSACTIONS_TOPIC;

export function isInternalTopic(name: string): name is InternalTopicName {
  return name === OFFSETS_TOPIC || name === TRANSACTIONS_TOPIC;
}
