import kafkajs from 'kafkajs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { keyedTopic, WAIT_MS } from '../replication/keyed-topic.ts';

test('kafkajs reads past emptied segments, and its commit outlives compaction of the offsets topic and a failover', async () => {
  const { cluster, control, put, end, run } = await keyedTopic({
    'log.cleanup.policy': 'compact',
    'offsets.topic.num.partitions': '1',
  });
  for (let round = 0; round < 4; round++) await put([`a=${'x'.repeat(600)}`]);
  await put(['b=kept', 'c=old'], { producerId: 7n });
  await end(7n, 'commit');
  await put(['b=aborted'], { producerId: 8n });
  await end(8n, 'abort');
  await put(['a=new', 'c=new']);
  await run('compact', true);

  const kafka = new kafkajs.Kafka({
    brokers: cluster.address.bootstrap.split(','),
    logLevel: kafkajs.logLevel.NOTHING,
  });
  const [consumer, admin] = [kafka.consumer({ groupId: 'g', maxWaitTimeInMs: 50 }), kafka.admin()];
  onTestFinished(() => Promise.all([consumer.disconnect(), admin.disconnect()]).then(() => {}));
  const seen: string[] = [];
  await consumer.subscribe({ topic: 't', fromBeginning: true });
  await consumer.run({
    autoCommit: false,
    eachMessage: async ({ message }) =>
      void seen.push(`${message.offset} ${String(message.key)}=${String(message.value)}`),
  });
  await vi.waitFor(() => expect(seen).toEqual(['4 b=kept', '9 a=new', '10 c=new']), WAIT_MS);
  for (const offset of ['5', '10', '11']) {
    await consumer.commitOffsets([{ topic: 't', partition: 0, offset }]);
  }
  await consumer.disconnect();

  const { partitions } = await control.cleanUp({
    action: 'compact',
    topic: '__consumer_offsets',
    rollFirst: true,
  });
  expect(partitions[0]!.removed!.superseded).toBeGreaterThanOrEqual(2);
  await control.applyFault(partitions[0]!.brokers[0]!, 'crash');
  await vi.waitFor(async () => {
    expect(await admin.fetchOffsets({ groupId: 'g', topics: ['t'] })).toMatchObject([
      { partitions: [{ offset: '11' }] },
    ]);
  }, WAIT_MS);
});
