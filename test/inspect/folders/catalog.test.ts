import { copyFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Catalog } from '../../../src/main/inspect/folders/catalog.ts';
import { discover } from '../../../src/main/inspect/folders/discover.ts';
import { SEGMENT, UNIQUE_ID, writeLogDirectory } from '../../support/log-folders.ts';
import { scratchFolder } from '../../support/scratch.ts';

const catalogOf = (path: string) => new Catalog(discover(path), 0);

function brokersOf(directories: Record<string, [properties: string | null, ...partitions: string[]]>) {
  const root = scratchFolder();
  for (const [name, [properties, ...partitions]] of Object.entries(directories)) {
    writeLogDirectory(join(root, name), properties, partitions);
  }
  return catalogOf(root).overview.brokers.map(({ id, name, directories: held }) => [
    id,
    name,
    ...held.map(({ path }) => path),
  ]);
}

test('directories with one id and different partitions are one broker', () => {
  expect(
    brokersOf({
      'a/disk1': ['node.id=7\ncluster.id=c', 't-0'],
      'a/disk2': ['node.id=7\ncluster.id=c', 't-1', `t-0.${UNIQUE_ID}-future`],
      b: ['broker.id=2', 't-0'],
    }),
  ).toEqual([
    [2, 'Broker 2', 'b'],
    [7, 'Broker 7', 'a/disk1', 'a/disk2'],
  ]);
});

test('copies that share an id, or lack one, each stand alone', () => {
  expect(
    brokersOf({
      'after/d1': ['node.id=1', 't-0'],
      'after/d2': ['node.id=1', 't-1'],
      'before/d1': ['node.id=1', 't-0'],
      'before/d2': ['node.id=1', 't-1'],
      next: ['node.id=2', 't-0'],
      'no id': [null, 't-0'],
      unsound: ['node.id=one', 't-5'],
    }),
  ).toEqual([
    [1, 'Broker 1 (after/d1)', 'after/d1', 'after/d2'],
    [3, 'Broker 1 (before/d1)', 'before/d1', 'before/d2'],
    [2, 'Broker 2', 'next'],
    [4, 'no id', 'no id'],
    [5, 'unsound', 'unsound'],
  ]);
});

test.each([
  ['another cluster', 'node.id=1\ncluster.id=x', 'node.id=1\ncluster.id=y'],
  ['the same directory id', 'node.id=1\ndirectory.id=d', 'node.id=1\ndirectory.id=d'],
])('%s keeps two directories of one id apart', (_why, first, second) => {
  expect(brokersOf({ a: [first, 't-0'], b: [second, 't-1'] })).toHaveLength(2);
});

test.each([
  ['CRLF and comments', '#Thu Jan 01\r\nversion=0\r\nbroker.id=4\r\n'],
  ['a byte order mark', '\uFEFFnode.id=4\n'],
  ['spaces', 'node.id = 4 \n'],
])('meta.properties may have %s', (_what, text) => {
  expect(brokersOf({ a: [text, 't-0'] })).toEqual([[4, 'Broker 4', 'a']]);
});

test('partitions are listed by number, and need not start at 0', () => {
  const { overview } = catalogOf(writeLogDirectory(scratchFolder(), null, ['t-10', 't-2', 't']));

  expect(overview.topics).toMatchObject([
    { name: 't', partitions: [2, 10], partitionCount: 2, replicationFactor: 1 },
    { name: 't/', partitions: [0] },
  ]);
});

test('leftovers are labelled, and change no total', () => {
  const plain = catalogOf(writeLogDirectory(scratchFolder(), 'node.id=1', ['t-0']));
  const folders = ['delete', 'future', 'stray'].map((fate) => `t-0.${UNIQUE_ID}-${fate}`);
  const root = writeLogDirectory(scratchFolder(), 'node.id=1', ['t-0', ...folders]);
  for (const suffix of ['cleaned', 'deleted', 'swap']) {
    copyFileSync(join(root, 't-0', SEGMENT), join(root, 't-0', `${SEGMENT}.${suffix}`));
  }

  const { overview, topics, setAside } = catalogOf(root);

  expect(overview.topics).toEqual(plain.overview.topics);
  expect(overview.brokers[0]).toMatchObject({
    replicaCount: 1,
    sizeBytes: plain.overview.topics[0]?.sizeBytes,
  });
  expect(topics.get('t')?.[0]?.replicas).toMatchObject([{ segmentCount: 2 }]);
  expect(setAside.map((item) => 'label' in item && item.label).join(' ')).toBe(
    'cleaned deleted swap delete future stray',
  );
});

test('an unreadable file is reported, and the rest is listed', () => {
  const root = writeLogDirectory(scratchFolder(), null, ['t-0', 't-1']);
  symlinkSync(join(root, 'nowhere'), join(root, 't-1', '00000000000000009999.log'));
  writeFileSync(join(root, '.DS_Store'), '');

  const { overview, setAside } = catalogOf(root);

  expect(overview).toMatchObject({ unreadableCount: 1, leftoverCount: 0, topics: [{ partitions: [0, 1] }] });
  expect(setAside).toMatchObject([
    {
      kind: 'unreadable',
      path: 't-1/00000000000000009999.log',
      problem: 'ENOENT: no such file or directory',
    },
  ]);
});
