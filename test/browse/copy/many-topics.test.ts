import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import type { CopyContext } from '../../../src/main/browse/copy/end.ts';
import { readJournal, removeJournal, storeJournal } from '../../../src/main/browse/copy/journal-files.ts';
import type { Journal } from '../../../src/main/browse/copy/journal.ts';
import { planCopy } from '../../../src/main/browse/copy/plan.ts';
import { runCopy } from '../../../src/main/browse/copy/run.ts';
import { realDisk } from '../../../src/main/system/real-disk.ts';
import { isWhole } from '../../../src/shared/copy-text.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { contextOf, create, twoClusters, valuesOf, write } from './ends.ts';

/** Each has one record. The first is compacted, so that a setting is held back and released. */
async function pushOf(topics: string[]) {
  const { local, remote, behind } = await twoClusters();
  for (const topic of topics) {
    await create(local, topic, 1, topic === topics[0] ? { 'cleanup.policy': 'compact' } : {});
    await write(local, [topic, 0], [{ key: topic, value: topic }]);
  }
  const folder = scratchFolder();
  const disk = { ...realDisk, sync: async () => {} };
  return {
    local,
    remote,
    behind,
    folder,
    disk,
    journal: await planCopy(contextOf(local, remote), { direction: 'push', topics }, []),
    run: (journal: Journal, own: Partial<CopyContext> = {}) =>
      runCopy(contextOf(local, remote, own), journal, storeJournal(disk, folder, journal)),
  };
}

test('what a topic costs a copy does not grow with the other topics', async () => {
  const topics = ['a', 'b', 'c', 'd'];
  const { local, remote, disk, journal, run } = await pushOf(topics);
  const overviews = [local, remote].map(({ control }) => vi.spyOn(control, 'overview'));
  const writeFile = vi.spyOn(disk, 'writeFile');
  const counts = new Set<number>();

  expect(isWhole(await run(journal, { report: ({ records }) => void counts.add(records) }))).toBe(true);
  expect([...counts]).toEqual([0, 1, 2, 3, 4]);
  for (const overview of overviews) expect(overview).toHaveBeenCalledOnce();
  const topicsInEach = writeFile.mock.calls.map(([, text]) => String(text).match(/"sourceId"/g)?.length);
  expect(topicsInEach.filter((count) => count !== 1)).toEqual([topics.length]);
});

test('a copy that stopped among its topics goes on from its files, and leaves none', async () => {
  const { remote, folder, disk, journal, run } = await pushOf(['a', 'b', 'c']);
  const stop = new AbortController();
  const report: CopyContext['report'] = ({ records }) => {
    if (records === 2) stop.abort();
  };
  await expect(run(journal, { signal: stop.signal, report })).rejects.toThrow('aborted');
  const saved = readJournal(disk, folder)!;
  expect(saved).toEqual(journal);

  expect(isWhole(await run(saved))).toBe(true);
  expect(readJournal(disk, folder)).toEqual(saved);
  for (const topic of ['a', 'b', 'c']) expect(await valuesOf(remote, topic)).toEqual([[topic]]);
  removeJournal(disk, folder);
  expect(readdirSync(folder)).toEqual([]);
});

test("a journal takes nothing from an earlier copy's files, is read in version 1, and names a damaged part", async () => {
  const { folder, disk, journal, run } = await pushOf(['a']);
  await run(structuredClone(journal));
  const path = join(folder, 'journal.json');
  writeFileSync(path, '{');
  await storeJournal(disk, folder, journal).saveAll();
  expect(readJournal(disk, folder)).toEqual(journal);

  writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), version: 1 }));
  expect(readJournal(disk, folder)).toEqual(journal);
  writeFileSync(join(folder, 'topic-0.json'), '{');
  expect(() => readJournal(disk, folder)).toThrow('topic-0.json is damaged');
});

test.each([
  { when: 'before its turn', topic: 'a', created: ['a'] },
  { when: 'in its turn', topic: 'b', created: ['a', 'b'] },
])('a source that is created again $when ends the copy', async ({ topic, created }) => {
  const { local, behind, journal, run } = await pushOf(['a', 'b']);
  const report: CopyContext['report'] = (progress) => {
    if (progress.stage !== 'verifying' || progress.topic !== topic) return;
    // The local control acts in the order of its calls.
    void local.control.deleteTopic('b');
    void create(local, 'b');
  };
  await expect(run(journal, { report })).rejects.toThrow('source topic b has been deleted and created again');
  expect((await behind.control.overview()).topics.map(({ name }) => name)).toEqual(created);
});
