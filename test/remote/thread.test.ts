/** When a connection's thread ends, and what its lock is afterwards. The threads are stand-ins, so that one can die. */
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import type { RecordJobs } from '../../src/main/admin/records/record-jobs.ts';
import { RemoteSource } from '../../src/main/admin/remote/remote-source.ts';
import * as logger from '../../src/main/system/logger.ts';
import * as workers from '../../src/main/system/worker.ts';
import { plainLogin } from '../browse/fetched/remote.ts';

const IDLE_MS = 120_000;

const threads: { isUnlocked: boolean; hasEnded: boolean; die(): void }[] = [];

function startStandIn(_entry: string, _functions: object, onDeath: (error: Error) => void) {
  const thread = {
    isUnlocked: false,
    hasEnded: false,
    die() {
      thread.hasEnded = true;
      onDeath(new Error('It ran out of memory.'));
    },
  };
  threads.push(thread);
  return {
    remote: {
      async start() {},
      async check() {},
      setUnlocked: async (isUnlocked: boolean) => void (thread.isUnlocked = isUnlocked),
    },
    terminate: async () => void (thread.hasEnded = true),
  };
}

beforeEach(() => {
  vi.spyOn(workers, 'startWorker').mockImplementation(startStandIn as never);
  vi.spyOn(logger, 'standardErrorLogger').mockReturnValue();
  threads.length = 0;
  vi.useFakeTimers();
});
afterEach(() => vi.useRealTimers());

function connection() {
  const { settings } = plainLogin('127.0.0.1:1');
  const [notify, cancel] = [vi.fn(), vi.fn(async () => null)];
  const jobs = { api: { 'jobs.cancel': cancel } } as unknown as RecordJobs;
  const saved = { id: 'staging', name: 'Staging', settings, secretNames: [] };
  const source = new RemoteSource(saved, Promise.resolve({}), { notify, jobs, callsOf: () => ({}) });
  return { source, notify, cancel };
}

test.each(['before', 'after'])(
  'a thread that is unlocked %s its start is not ended until it is locked',
  async (when) => {
    const { source } = connection();
    if (when === 'before') await source.setUnlocked(true);
    await source.control.check();
    if (when === 'after') await source.setUnlocked(true);
    await vi.advanceTimersByTimeAsync(10 * IDLE_MS);
    expect(threads).toMatchObject([{ isUnlocked: true, hasEnded: false }]);

    await source.setUnlocked(false);
    await vi.advanceTimersByTimeAsync(IDLE_MS - 1);
    expect(threads).toMatchObject([{ hasEnded: false }]);
    await vi.advanceTimersByTimeAsync(1);
    await source.control.check();
    expect(threads).toMatchObject([{ hasEnded: true }, { isUnlocked: false, hasEnded: false }]);
  },
);

test('a thread that dies while unlocked locks its connection, and the next one is locked', async () => {
  const { source, notify, cancel } = connection();
  await source.setUnlocked(true);
  await source.control.check();
  await source.adopt('an-import');
  notify.mockClear();

  threads[0]!.die();
  await source.control.check();
  expect(threads[1]).toMatchObject({ isUnlocked: false });
  expect(() => source.requireUnlocked()).toThrow('read-only');
  expect(notify).toHaveBeenCalledWith('status', 'staging');
  expect(cancel).toHaveBeenCalledWith({ id: 'an-import' });
});

test('a connection that was closed while unlocked starts no other thread', async () => {
  const { source } = connection();
  await source.setUnlocked(true);
  await source.control.check();
  await source.close();
  await expect(source.control.check()).rejects.toThrow('closed meanwhile');
  expect(threads).toMatchObject([{ hasEnded: true }]);
});
