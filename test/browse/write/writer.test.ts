import { expect, test } from 'vitest';
import type { WriteHost } from '../../../src/main/browse/write/host.ts';
import { openWriter } from '../../../src/main/browse/write/writer.ts';
import { requirePartition } from '../../../src/main/controller/metadata-image.ts';
import { type Clock, realClock } from '../../../src/main/system/clock.ts';
import { CordwoodError } from '../../../src/shared/errors.ts';
import { clusterToWrite } from './topics.ts';

const recordOf = (value: string) => ({
  partition: 0,
  timestamp: null,
  key: null,
  value: Buffer.from(value),
  headers: [],
});

test('a batch whose answer was lost with its leader is written once', async () => {
  const { context, control, cluster, create, values } = await clusterToWrite(3);
  await create('t');
  let isFirst = true;
  const host: WriteHost = {
    ...context.host,
    async appendBatches(topic, batches) {
      const failures = await context.host.appendBatches(topic, batches);
      if (!isFirst) return failures;
      isFirst = false;
      await control.applyFault(
        requirePartition(cluster.controller.requireTopic('t'), 0).state.leader,
        'stop',
      );
      return [{ message: 'The leader has gone.', isRetriable: true, wasAppended: true }];
    },
  };
  const writer = await openWriter(host, 't');

  for (const value of ['before', 'after']) {
    await writer.write([recordOf(value)]);
    await writer.flush();
  }

  expect(writer.written).toBe(2);
  expect(await values('t')).toEqual(['before', 'after']);
});

test('a partition that stays offline is named, with what was written', async () => {
  const { context, control, create } = await clusterToWrite();
  await create('t');
  let nowMs = Date.now();
  const hurried: Clock = { ...realClock, nowMs: () => (nowMs += 20_000) };
  const writer = await openWriter(context.host, 't', hurried);
  await writer.write([recordOf('first')]);
  await writer.flush();
  await control.applyFault(0, 'stop');

  await writer.write([recordOf('second')]);
  await expect(writer.flush()).rejects.toThrow(
    /t-0 .*offline.* Writing stopped before record 2, with 1 written/,
  );
});

test('a host that fails outright also leaves a count of what was written', async () => {
  const { context, create } = await clusterToWrite();
  await create('t');
  const host = { ...context.host };
  const writer = await openWriter(host, 't');
  await writer.write([recordOf('first')]);
  await writer.flush();
  host.appendBatches = () => Promise.reject(new CordwoodError('not-running', 'The connection was closed.'));

  await writer.write([recordOf('second')]);
  await expect(writer.flush()).rejects.toThrow(
    'The connection was closed. Writing stopped before record 2, with 1 written. 1 more went out unconfirmed, and may yet appear.',
  );
});
