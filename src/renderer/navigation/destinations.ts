import type { TopicOutline } from '../../shared/api/sources.ts';
import { parseOffset } from '../../shared/seek-target.ts';
import { countOf } from '../../shared/text.ts';
import { isInternalTopic, METADATA_TOPIC } from '../../shared/topic-name.ts';
import { nameText } from '../text/client-name.ts';
import { groupNamed, listedAt, NEW_SEARCH, type Place, recordAt, topicNamed } from './place.ts';

export interface Destination {
  label: string;
  hint: string;
  place: Place;
}

type Topic = Pick<TopicOutline, 'name' | 'partitionCount'> & { partitions?: number[] };

const MAX_TOPICS = 50;
export const CLUSTER_SCREENS: Destination[] = [
  { label: 'Brokers', hint: 'Placement', place: { screen: 'brokers' } },
  { label: 'Broker config', hint: 'Settings', place: { screen: 'broker-config' } },
  { label: 'Consumer groups', hint: 'Members and lag', place: { screen: 'groups' } },
  { label: 'Events', hint: 'Timeline', place: { screen: 'events' } },
  { label: 'Offline partitions', hint: 'Placement', place: { screen: 'brokers', only: 'offline' } },
  { label: 'Open Kafka files', hint: 'A folder or a file', place: { screen: 'open' } },
  { label: 'Refused requests', hint: 'Why a client is stuck', place: { screen: 'refusals' } },
  { label: 'Search', hint: 'Records in several topics', place: NEW_SEARCH },
  { label: 'Settings', hint: 'Data folder and ports', place: { screen: 'settings' } },
  { label: 'Snapshots', hint: 'Save, restore and reset', place: { screen: 'snapshots' } },
  { label: 'Topics', hint: 'All topics', place: { screen: 'topics' } },
  { label: 'Transactions', hint: 'Open ones', place: { screen: 'transactions' } },
  {
    label: 'Under-replicated partitions',
    hint: 'Placement',
    place: { screen: 'brokers', only: 'under-replicated' },
  },
];
export const REMOTE_SCREENS = CLUSTER_SCREENS.filter(({ place }) =>
  ['brokers', 'broker-config', 'groups', 'search', 'topics'].includes(place.screen),
);
export const FOLDER_SCREENS: Destination[] = [
  ...CLUSTER_SCREENS.filter(
    ({ place }) =>
      ['brokers', 'groups', 'search', 'topics', 'transactions'].includes(place.screen) && !('only' in place),
  ),
  { label: 'Health', hint: 'Check the files', place: { screen: 'health' } },
  { label: 'Set aside', hint: 'Leftovers and unreadable files', place: { screen: 'set-aside' } },
];

/** Where `orders`, `orders-2`, `orders-2@2490` or a part of one of the group ids may lead, best first. */
export function findDestinations(
  text: string,
  topics: readonly Topic[],
  groups: readonly string[] = [],
  screens = CLUSTER_SCREENS,
): Destination[] {
  const wanted = text.trim().toLowerCase();
  const rank = ({ label, place }: Destination): number => {
    if (label === text.trim()) return 0;
    return 'topic' in place && isInternalTopic(place.topic) ? 2 : 1;
  };
  return [
    ...findInTopics(text, topics),
    ...groups
      .filter((id) => id.toLowerCase().includes(wanted))
      .map((id) => ({ label: nameText(id), hint: 'Group', place: groupNamed(id) })),
    ...screens.filter((screen) => screen.label.toLowerCase().includes(wanted)),
  ].sort((a, b) => rank(a) - rank(b));
}

function findInTopics(text: string, topics: readonly Topic[]): Destination[] {
  const [name = '', offsetText] = text.split('@', 2).map((part) => part.trim());
  const partitions = partitionsNamed(name, topics);
  if (offsetText) {
    const offset = readOffset(offsetText);
    const whole = topics.find((topic) => topic.name === name);
    if (whole) partitions.push({ topic: whole.name, partition: whole.partitions?.[0] ?? 0 });
    if (offset === null) return [];
    return partitions.flatMap(({ topic, partition }) => {
      const label = `${topic}-${partition}@${offset}`;
      const seek = { label, hint: 'Explain the seek', place: recordAt(topic, partition, offset) };
      if (topic === METADATA_TOPIC) return [seek];
      return [{ label, hint: 'Show the record', place: listedAt(topic, partition, offset) }, seek];
    });
  }

  const wanted = name.toLowerCase();
  const matches = topics.filter((topic) => topic.name.toLowerCase().includes(wanted));
  return [
    ...matches.filter((topic) => topic.name === name).map(toTopic),
    ...partitions.map(({ topic, partition }) => ({
      label: `${topic}-${partition}`,
      hint: 'Partition',
      place: topicNamed(topic, partition),
    })),
    ...matches
      .filter((topic) => topic.name !== name)
      .slice(0, MAX_TOPICS)
      .map(toTopic),
  ];
}

function toTopic({ name, partitionCount }: Topic): Destination {
  const hint = isInternalTopic(name) ? 'Internal topic' : countOf(partitionCount, 'partition');
  return { label: name, hint, place: topicNamed(name) };
}

function partitionsNamed(name: string, topics: readonly Topic[]): { topic: string; partition: number }[] {
  const [, topicName, digits] = /^(.+)-(\d+)$/.exec(name) ?? [];
  const partition = Number(digits);
  return topics
    .filter((topic) => topic.name === topicName)
    .filter((topic) => topic.partitions?.includes(partition) ?? partition < topic.partitionCount)
    .map((topic) => ({ topic: topic.name, partition }));
}

function readOffset(text: string): bigint | null {
  try {
    return parseOffset(text);
  } catch {
    return null;
  }
}
