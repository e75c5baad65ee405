import { describe, expect, test } from 'vitest';
import { findDestinations } from '../../src/renderer/navigation/destinations.ts';
import {
  filesOf,
  groupNamed,
  listedAt,
  NEW_SEARCH,
  pathOf,
  type Place,
  placeOf,
  recordAt,
  topicNamed,
} from '../../src/renderer/navigation/place.ts';
import { MAX_INT64 } from '../../src/shared/offsets.ts';

describe('routes', () => {
  const places: Place[] = [
    { screen: 'brokers' },
    { screen: 'brokers', only: 'under-replicated', filter: 'a/b 7' },
    { screen: 'connections', connection: 'kafka-1' },
    { screen: 'broker', broker: 0 },
    { screen: 'events' },
    { screen: 'topics' },
    { screen: 'config', topic: '-dash.first' },
    { screen: 'partitions', topic: 'files' },
    { screen: 'groups' },
    { screen: 'transactions' },
    { screen: 'retention', topic: 'groups' },
    NEW_SEARCH,
    { screen: 'search', topics: ['filter', 'b.c'], filter: '/a?b#c/ 100% 🪵' },
    topicNamed('folder'),
    listedAt('orders', 2, MAX_INT64),
    { screen: 'records', topic: 'a', start: { at: 'group', group: '' }, isolation: 'everything' },
    { screen: 'records', topic: 'a', start: { at: 'time', timestamp: 0n }, filter: 'x/y', latestOnly: true },
    { screen: 'records', topic: 'a', partition: 0, start: { at: 'oldest' } },
    groupNamed(''),
    groupNamed('..', 'members'),
    groupNamed('a/b?c#d%2F 🪵', 'config'),
    recordAt('orders', 2, MAX_INT64),
    { ...filesOf('a'), broker: 0, seek: { by: 'time', timestamp: 0n }, segment: 0n, batch: 0 },
    { ...filesOf('a'), segment: 5377n, file: 'timeindex', entry: 3 },
    { ...filesOf('a'), file: 'odd name?/100%#' },
  ];
  test.each(places.map((place) => [pathOf(place), place] as const))('%s reads back', (path, place) => {
    expect(placeOf(path)).toEqual(place);
  });

  test("a topic opens on its records, and KRaft's log on its files", () => {
    expect(placeOf('/topics/a')).toEqual({ screen: 'records', topic: 'a' });
    expect(placeOf('/topics/__cluster_metadata/records')).toEqual(filesOf('__cluster_metadata'));
  });

  test('parts that make no sense are dropped', () => {
    expect(placeOf('/nowhere')).toEqual({ screen: 'brokers' });
    expect(placeOf('/topics/a/files/partition/-1/offset/9223372036854775808/batch/%/entry')).toEqual(
      filesOf('a'),
    );
  });
});

describe('go to', () => {
  const topics = [
    { name: 'old-orders', partitionCount: 1 },
    { name: 'orders', partitionCount: 6 },
    { name: 'orders-2', partitionCount: 1 },
  ];
  const find = (text: string) => findDestinations(text, topics).map(({ place }) => place);

  test('puts the exact name first', () => {
    expect(find('orders')).toEqual([topicNamed('orders'), topicNamed('old-orders'), topicNamed('orders-2')]);
  });

  test('offers both readings of a name that is a topic and a partition', () => {
    expect(find('orders-2')).toEqual([topicNamed('orders-2'), topicNamed('orders', 2)]);
    expect(find('orders-2@2,490')).toEqual([
      listedAt('orders', 2, 2490n),
      recordAt('orders', 2, 2490n),
      listedAt('orders-2', 0, 2490n),
      recordAt('orders-2', 0, 2490n),
    ]);
  });

  test('finds a group by any text, and puts internal topics last', () => {
    const all = [
      { name: '__consumer_offsets', partitionCount: 3 },
      { name: 'offsets-eu', partitionCount: 1 },
    ];
    const places = (text: string) =>
      findDestinations(text, all, ['me@host', 'offsets']).map(({ place }) => place);
    expect(places('offsets')).toEqual([
      groupNamed('offsets'),
      topicNamed('offsets-eu'),
      topicNamed('__consumer_offsets'),
    ]);
    expect(places('ME@h')).toEqual([groupNamed('me@host')]);
  });

  test('offers no partition that does not exist, and no offset that is not one', () => {
    expect(find('orders-6')).toEqual([]);
    expect(find('orders-1@soon')).toEqual([]);
  });
});
