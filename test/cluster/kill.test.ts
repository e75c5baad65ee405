import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InitProducerIdApi } from '../../src/main/protocol/generated/init-producer-id.ts';
import { batchOf } from '../support/batches.ts';
import { consumeAll, produce } from '../support/kafka-calls.ts';
import { SEED } from '../support/property.ts';
import { scratchFolder } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';
import { WireClient } from '../support/wire-client.ts';

const IN_FLIGHT = 5;
const RECORDS_PER_BATCH = 4;

const valuesOf = (batch: number) =>
  Array.from({ length: RECORDS_PER_BATCH }, (_, index) =>
    `${batch}.${index}`.padEnd(((batch * 7919) % 900) + 10, '.'),
  );

test('kill -9 under load, again and again, loses and repeats no acknowledged record', async () => {
  console.info(`Seed ${SEED}`);
  const killAfter = fc.sample(fc.integer({ min: 20, max: 400 }), { seed: SEED, numRuns: 10 });
  const data = scratchFolder();
  const args = ['--topic', 't:3', '--set', 'log.segment.bytes=40000'];
  /** Batches acknowledged, by partition. The rest are sent again after each kill, as a real producer would. */
  const acknowledged = [0, 0, 0];
  let producerId: bigint | undefined;

  for (const [round, limit] of [...killAfter, null].entries()) {
    const server = await serve({ data, args });
    const clients = await Promise.all(server.brokers.map(({ port }) => WireClient.connect(port)));
    const id = (producerId ??= (await clients[0]!.request(InitProducerIdApi, 4, { transactionalId: null }))
      .producerId);

    for (const [partition, client] of clients.entries()) {
      const stored = await consumeAll(client, 't', partition);
      expect(stored.length, `round ${round}`).toBeGreaterThanOrEqual(
        acknowledged[partition]! * RECORDS_PER_BATCH,
      );
      const expected = Array.from({ length: stored.length / RECORDS_PER_BATCH }, (_, batch) =>
        valuesOf(batch),
      ).flat();
      expect(stored.findIndex((value, offset) => value !== expected[offset])).toBe(-1);
    }
    if (limit === null) {
      expect(await server.stop()).toBe(0);
      break;
    }

    let replies = 0;
    let killed: Promise<unknown> | undefined;
    const load = clients.flatMap((client, partition) => {
      let next = acknowledged[partition]!;
      return Array.from({ length: IN_FLIGHT }, async () => {
        for (;;) {
          const batch = next++;
          const { bytes } = batchOf(valuesOf(batch), {
            producer: { id, epoch: 0, baseSequence: batch * RECORDS_PER_BATCH },
          });
          const reply = await produce(client, 't', bytes, { partition }).catch(() => null);
          if (!reply) return;
          expect(reply).toMatchObject({ errorCode: 0, baseOffset: BigInt(batch * RECORDS_PER_BATCH) });
          acknowledged[partition] = batch + 1;
          if (++replies === limit) killed = server.stop('SIGKILL');
        }
      });
    });
    await Promise.all(load);
    expect(await killed).toBeNull();
  }
}, 180_000);
