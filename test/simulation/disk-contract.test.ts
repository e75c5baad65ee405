/** The simulation is worth as much as its disk is like a real one, so both answer to the same tests. */
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { type Disk, readBytes } from '../../src/main/system/disk.ts';
import { realDisk } from '../../src/main/system/real-disk.ts';
import { scratchFolder } from '../support/scratch.ts';
import { MemoryDisk } from './memory-disk.ts';
import { MemoryFiles } from './memory-files.ts';
import { Random } from './random.ts';

function memoryDisk(files = new MemoryFiles()) {
  return new MemoryDisk(files, {
    random: new Random(1),
    deviceDelay: () => Promise.resolve(),
    onKilled: () => {},
  });
}

const failure = (code: string) => expect.objectContaining({ code, syscall: expect.any(String) }) as Error;

describe.each([
  { name: 'the real disk', makeDisk: (): Disk => realDisk, makeRoot: scratchFolder },
  { name: 'the disk in memory', makeDisk: memoryDisk, makeRoot: () => join('/', 'root') },
])('$name', ({ makeDisk, makeRoot }) => {
  function prepare() {
    const disk = makeDisk();
    const root = makeRoot();
    const at = (...names: string[]) => join(root, ...names);
    disk.makeDirectory(at('folder', 'inner'));
    disk.writeFile(at('folder', 'file'), 'abcdef');
    return { disk, at, text: (...names: string[]) => disk.readFile(at(...names))?.toString() };
  }

  test('reads short at the end, and fills with zeros what a write or a truncation skips', () => {
    const { disk, at, text } = prepare();
    const file = disk.open(at('folder', 'file'), 'write');
    expect([4, 6, 9].map((position) => String(readBytes(file, position, 5)))).toEqual(['ef', '', '']);
    file.truncate(2);
    file.write(Buffer.from('x'), 4);
    file.truncate(6);
    file.close();
    expect(text('folder', 'file')).toBe('ab\0\0x\0');
    expect(disk.size(at('folder', 'file'))).toBe(6);
  });

  test('replaces the content of a file that is open, and shares no buffer with its caller', () => {
    const { disk, at, text } = prepare();
    const file = disk.open(at('folder', 'file'), 'read');
    const content = Buffer.from('new');
    disk.writeFile(at('folder', 'file'), content);
    content.fill(0);
    disk.readFile(at('folder', 'file'))!.fill(0);
    expect([String(readBytes(file, 0, 9)), text('folder', 'file')]).toEqual(['new', 'new']);
    expect(() => file.write(content, 0)).toThrow();
    file.close();
  });

  test('renames a file over another, and a folder with all that is in it', () => {
    const { disk, at, text } = prepare();
    disk.writeFile(at('other'), 'other');
    disk.rename(at('other'), at('folder', 'file'));
    disk.rename(at('folder'), at('moved'));
    disk.makeDirectory(at('moved'));
    expect(text('moved', 'file')).toBe('other');
    expect(disk.list(at())).toEqual([{ name: 'moved', isDirectory: true }]);
    expect(disk.list(at('moved')).sort((a, b) => a.name.localeCompare(b.name))).toEqual([
      { name: 'file', isDirectory: false },
      { name: 'inner', isDirectory: true },
    ]);
  });

  test('refuses to put a folder over a full one, or to take a folder for a file', () => {
    const { disk, at } = prepare();
    disk.makeDirectory(at('other'));
    expect(() => disk.rename(at('other'), at('folder'))).toThrow();
    expect(() => disk.remove(at('other'))).toThrow();
    expect(() => disk.readFile(at('other'))).toThrow(failure('EISDIR'));
    expect(() => disk.makeDirectory(at('folder', 'file'))).toThrow(failure('EEXIST'));
  });

  test('tells of what is missing by null, by ENOENT or not at all', async () => {
    const { disk, at } = prepare();
    const missing = at('missing');
    expect([disk.readFile(missing), disk.size(missing)]).toEqual([null, null]);
    expect(() => disk.open(missing, 'write')).toThrow(failure('ENOENT'));
    expect(() => disk.list(missing)).toThrow(failure('ENOENT'));
    expect(() => disk.rename(missing, at('other'))).toThrow(failure('ENOENT'));
    expect(() => disk.writeFile(at('missing', 'file'), '')).toThrow(failure('ENOENT'));
    await expect(disk.sync(missing)).rejects.toEqual(failure('ENOENT'));
    disk.remove(missing);
    await disk.removeDirectory(missing);
  });

  test('syncs and removes files and folders', async () => {
    const { disk, at } = prepare();
    await Promise.all([disk.sync(at('folder')), disk.sync(at('folder', 'file'))]);
    disk.writeFile(at('other'), '');
    disk.remove(at('other'));
    await disk.removeDirectory(at('folder'));
    expect(disk.list(at())).toEqual([]);
  });
});

test('a killed process leaves a prefix of its last write, and changes nothing after it', () => {
  const files = new MemoryFiles();
  const disk = memoryDisk(files);
  const path = join('/', 'file');
  const content = 'abcdefghijklmnopqrstuvwxyz';
  disk.isFatal = (operation) => operation.startsWith('write');
  expect(() => disk.writeFile(path, content)).toThrow('killed');
  expect(() => disk.remove(path)).toThrow('killed');
  const left = String(memoryDisk(files).readFile(path));
  expect(left).not.toBe(content);
  expect(left).toBe(content.slice(0, left.length));
});
