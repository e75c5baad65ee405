import type { TopicSummary } from '../../shared/api/cluster.ts';
import { parseOffset } from '../../shared/seek-target.ts';
import { countOf } from '../text/numbers.ts';
import { filesOf, type Place, recordAt } from './place.ts';

export interface Destination {
  label: string;
  hint: string;
  place: Place;
}

type Topic = Pick<TopicSummary, 'name' | 'partitionCount'>;

const MAX_TOPICS = 50;
const SCREENS: Destination[] = [
  { label: 'Brokers', hint: 'Placement', place: { screen: 'brokers' } },
  { label: 'Broker config', hint: 'Settings', place: { screen: 'broker-config' } },
  { label: 'Events', hint: 'Timeline', place: { screen: 'events' } },
  { label: 'Refused requests', hint: 'Why a client is stuck', place: { screen: 'refusals' } },
  { label: 'Topics', hint: 'All topics', place: { screen: 'topics' } },
];

/** Where `orders`, `orders-2` or `orders-2@2490` may lead, best first. */
export function findDestinations(text: string, topics: readonly Topic[]): Destination[] {
  const [name = '', offsetText] = text.split('@', 2).map((part) => part.trim());
  const partitions = partitionsNamed(name, topics);
  if (offsetText) {
    const offset = readOffset(offsetText);
    const whole = topics.find((topic) => topic.name === name);
    if (whole) partitions.push({ topic: whole.name, partition: 0 });
    if (offset === null) return [];
    return partitions.map(({ topic, partition }) => ({
      label: `${topic}-${partition}@${offset}`,
      hint: `Seek offset ${offset}`,
      place: recordAt(topic, partition, offset),
    }));
  }

  const wanted = name.toLowerCase();
  const matches = topics.filter((topic) => topic.name.toLowerCase().includes(wanted));
  return [
    ...matches.filter((topic) => topic.name === name).map(toTopic),
    ...partitions.map(({ topic, partition }) => ({
      label: `${topic}-${partition}`,
      hint: 'Partition',
      place: filesOf(topic, partition),
    })),
    ...matches
      .filter((topic) => topic.name !== name)
      .slice(0, MAX_TOPICS)
      .map(toTopic),
    ...SCREENS.filter((screen) => screen.label.toLowerCase().includes(wanted)),
  ];
}

function toTopic({ name, partitionCount }: Topic): Destination {
  return { label: name, hint: countOf(partitionCount, 'partition'), place: filesOf(name) };
}

function partitionsNamed(name: string, topics: readonly Topic[]): { topic: string; partition: number }[] {
  const [, topicName, digits] = /^(.+)-(\d+)$/.exec(name) ?? [];
  const partition = Number(digits);
  return topics
    .filter((topic) => topic.name === topicName && partition < topic.partitionCount)
    .map((topic) => ({ topic: topic.name, partition }));
}

function readOffset(text: string): bigint | null {
  try {
    return parseOffset(text);
  } catch {
    return null;
  }
}
