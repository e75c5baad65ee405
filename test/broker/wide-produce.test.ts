import { expect, test } from 'vitest';
import { ErrorCode } from '../../src/main/protocol/error-code.ts';
import { ProduceApi } from '../../src/main/protocol/generated/produce.ts';
import { batchOf } from '../support/batches.ts';
import { serve } from '../support/serve.ts';
import { WireClient } from '../support/wire-client.ts';

test('a write that waits for the followers of many partitions draws no warning from Node', async () => {
  const cluster = await serve({ args: ['--topic', 'wide:60'] });
  const client = await WireClient.connect(cluster.brokers[0]!.port);
  const records = batchOf(['value']).bytes;
  const partitionData = Array.from({ length: 20 }, (_, place) => ({ index: place * 3, records }));
  const request = { acks: -1, timeoutMs: 30_000, topicData: [{ name: 'wide', partitionData }] };
  const { responses } = await client.request(ProduceApi, 11, request);
  expect(responses[0]!.partitionResponses).toMatchObject(
    partitionData.map(() => ({ errorCode: ErrorCode.NONE })),
  );
  expect(await cluster.stop()).toBe(0);
  expect(cluster.stderr()).not.toContain('Warning');
});
