import type { SeekTarget } from '../../shared/api/seek.ts';
import { MAX_INT64 } from '../../shared/seek-target.ts';

/** What is left out has a default: the leader, and whatever the seek found or else the newest segment. */
export interface FilesPlace {
  screen: 'files';
  topic: string;
  partition: number;
  broker?: number;
  seek?: SeekTarget;
  /** A base offset. */
  segment?: bigint;
  /** `index`, `timeindex` or `txnindex` of the segment, or the whole name of another file. The `.log` by default. */
  file?: string;
  /** The selected batch's position. */
  batch?: number;
  /** The selected index entry's slot. */
  entry?: number;
}

const TOPIC_TABS = ['partitions', 'consumers', 'retention', 'config'] as const;
const GROUP_TABS = ['offsets', 'members', 'rebalances', 'config'] as const;

export interface GroupPlace {
  screen: 'group';
  group: string;
  tab: (typeof GROUP_TABS)[number];
}

export type TopicPlace = FilesPlace | { screen: (typeof TOPIC_TABS)[number]; topic: string };
export type Place =
  | { screen: 'brokers' | 'topics' | 'events' | 'refusals' | 'groups' | 'transactions' }
  | GroupPlace
  | { screen: 'broker'; broker: number }
  | { screen: 'broker-config'; broker?: number }
  | TopicPlace;

export function filesOf(topic: string, partition = 0): FilesPlace {
  return { screen: 'files', topic, partition };
}

export function recordAt(topic: string, partition: number, offset: bigint): FilesPlace {
  return { ...filesOf(topic, partition), seek: { by: 'offset', offset } };
}

export function groupNamed(group: string, tab: GroupPlace['tab'] = 'offsets'): GroupPlace {
  return { screen: 'group', group, tab };
}

/** Such as `/topics/first/files/partition/0/offset/2490`. */
export function pathOf(place: Place): string {
  if (place.screen === 'broker') return `/brokers/${place.broker}`;
  if (place.screen === 'broker-config' && place.broker !== undefined) return `/broker-config/${place.broker}`;
  if (place.screen === 'group') return `/groups/${encodeURIComponent(place.group)}/${place.tab}`;
  if (!('topic' in place)) return `/${place.screen}`;
  const path = `/topics/${encodeURIComponent(place.topic)}/${place.screen}`;
  if (place.screen !== 'files') return path;
  const { partition, broker, seek, segment, file, batch, entry } = place;
  const offset = seek?.by === 'offset' ? seek.offset : undefined;
  const time = seek?.by === 'time' ? seek.timestamp : undefined;
  const pairs = Object.entries({ partition, broker, offset, time, segment, file, batch, entry }).map(
    ([name, value]) => (value === undefined ? '' : `/${name}/${encodeURIComponent(value.toString())}`),
  );
  return path + pairs.join('');
}

export function hrefOf(place: Place): string {
  return `#${pathOf(place)}`;
}

/** Any path gives a place: parts that make no sense are dropped. */
export function placeOf(path: string): Place {
  const [, section, subject, tab, ...rest] = path.split('/').map(decodePart);
  if (section === 'events' || section === 'refusals' || section === 'transactions') {
    return { screen: section };
  }
  if (section === 'groups') {
    // A group's id may be empty. The tab after it tells that from the list.
    if (!subject && !tab) return { screen: 'groups' };
    return groupNamed(
      subject ?? '',
      GROUP_TABS.find((name) => name === tab),
    );
  }
  if (section === 'broker-config') return { screen: section, broker: readCount(subject) };
  const broker = section === 'brokers' ? readCount(subject) : undefined;
  if (broker !== undefined) return { screen: 'broker', broker };
  if (section !== 'topics') return { screen: 'brokers' };
  if (!subject) return { screen: 'topics' };
  const topicTab = TOPIC_TABS.find((name) => name === tab);
  if (topicTab) return { screen: topicTab, topic: subject };

  const values = new Map<string | undefined, string | undefined>();
  for (let part = 0; part < rest.length; part += 2) values.set(rest[part], rest[part + 1]);
  return {
    ...filesOf(subject, readCount(values.get('partition'))),
    broker: readCount(values.get('broker')),
    seek: readSeek(readInt64(values.get('offset')), readInt64(values.get('time'))),
    segment: readInt64(values.get('segment')),
    file: values.get('file') || undefined,
    batch: readCount(values.get('batch')),
    entry: readCount(values.get('entry')),
  };
}

function decodePart(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

function readSeek(offset: bigint | undefined, timestamp: bigint | undefined): SeekTarget | undefined {
  if (offset !== undefined) return { by: 'offset', offset };
  return timestamp === undefined ? undefined : { by: 'time', timestamp };
}

function readInt64(text = ''): bigint | undefined {
  return /^\d{1,19}$/.test(text) && BigInt(text) <= MAX_INT64 ? BigInt(text) : undefined;
}

function readCount(text = ''): number | undefined {
  return /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}
