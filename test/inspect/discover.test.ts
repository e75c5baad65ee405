import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { discover } from '../../src/main/inspect/folders/discover.ts';
import { scratchFolder } from '../support/scratch.ts';
import { named, writeFiles } from './stored-logs.ts';

const tree = (...paths: string[]) =>
  writeFiles(scratchFolder(), Object.fromEntries(paths.map((path) => [path, ''])));

function outline(root: string, way = '.') {
  const { scope, logDirectories } = discover(join(root, way));
  return [
    scope,
    ...logDirectories.flatMap(({ partitions }) =>
      partitions.map(({ path }) => relative(root, path).replaceAll('\\', '/')),
    ),
  ];
}

test('a path is a file, a partition, a log directory or a parent of several', () => {
  const root = tree(
    `broker-1/data/a-0/${named(0)}`,
    'broker-1/data/meta.properties',
    `broker-2/b-0/${named(0)}`,
  );
  fs.mkdirSync(join(root, 'broker-1/data/new-0'));
  expect(outline(root)).toEqual(['parent', 'broker-1/data/a-0', 'broker-1/data/new-0', 'broker-2/b-0']);
  expect(outline(root, 'broker-2')).toEqual(['log-directory', 'broker-2/b-0']);
  expect(outline(root, 'broker-2/b-0')).toEqual(['partition', 'broker-2/b-0']);
  expect(outline(root, `broker-2/b-0/${named(0)}`)).toEqual(['file', 'broker-2/b-0']);
});

test("a folder's name gives its topic, partition and fate, if it can", () => {
  const root = tree(
    ...['a.b-c-12', `a-1.${'0'.repeat(32)}-future`, 'копия (1)'].map((name) => `${name}/${named(0)}`),
    `remote-log-index-cache/${named(0, 'index')}`,
  );
  expect(discover(root).logDirectories[0]!.partitions).toMatchObject([
    { topic: 'a', partition: 1, fate: 'future', isNamed: true },
    { topic: 'a.b-c', partition: 12, fate: null, isNamed: true },
    { topic: 'копия (1)', isNamed: false },
  ]);
});

test('what is not there, or has nothing of Kafka, says so', () => {
  const root = tree('notes/server.log');
  expect(() => discover(join(root, 'absent'))).toThrow('does not exist');
  expect(() => discover(root)).toThrow('Expected a segment such as 00000000000000000000.log');
});

test.skipIf(process.platform === 'win32')('links are followed once, and a pipe is never opened', () => {
  const root = tree(`logs/a-0/${named(0)}`);
  fs.symlinkSync(root, join(root, 'logs/loop'));
  fs.symlinkSync(join(root, 'logs'), join(root, 'twin'));
  execFileSync('mkfifo', [join(root, 'logs/a-0', named(5))]);
  expect(outline(root)).toEqual(['parent', 'logs/a-0']);
  expect(discover(root).logDirectories[0]!.partitions[0]!.unreadable).toMatchObject([
    { problem: 'It is not a regular file.' },
  ]);
  expect(() => discover(join(root, 'logs/a-0', named(5)))).toThrow('neither a file nor a folder');
});

test('a segment that was left in or above a log directory hides no partition', () => {
  const root = tree(
    named(0),
    `broker-1/${named(0, 'index')}`,
    `broker-1/a-0/${named(0)}`,
    `broker-2/${named(0)}`,
    'broker-2/data/meta.properties',
    `broker-2/data/a-0/${named(0)}`,
  );
  expect(outline(root)).toEqual(['parent', 'broker-1/a-0', 'broker-2/data/a-0']);
  expect(outline(root, 'broker-1')).toEqual(['log-directory', 'broker-1/a-0']);
});

test('a partition stays one with a backup inside it', () => {
  const root = tree(
    `a-0/${named(0)}`,
    'a-0/leader-epoch-checkpoint',
    `a-0/backup-1/${named(0)}`,
    `copy/${named(0)}`,
    `copy/backup/${named(0)}`,
  );
  expect(outline(root)).toEqual(['log-directory', 'a-0', 'copy']);
});
