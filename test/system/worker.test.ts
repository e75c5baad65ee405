/** A stand-in plays the thread, since a real one cannot be held in the middle of loading its modules. */
import { EventEmitter } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { expect, test, vi } from 'vitest';
import { startWorker } from '../../src/main/system/worker.ts';

vi.mock('node:worker_threads', () => ({ parentPort: null, Worker: vi.fn() }));

test.each([
  ['has loaded', 'message', 'loaded'],
  ['has failed to load', 'exit', 1],
])('a thread is ended only once it %s, or its open files would stay open', async (_, event, value) => {
  const thread = Object.assign(new EventEmitter(), { terminate: vi.fn() });
  vi.mocked(Worker).mockImplementation(function () {
    return thread as unknown as Worker;
  });
  const ending = startWorker('browse-worker', {}, () => {}).terminate();
  await setImmediate();
  expect(thread.terminate).not.toHaveBeenCalled();

  thread.emit(event, value);
  await ending;
  expect(thread.terminate).toHaveBeenCalledOnce();
});
