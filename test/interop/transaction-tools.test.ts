import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { describeWith } from '../support/programs.ts';
import { serve } from '../support/serve.ts';
import { clientTest, valuesLabelled, valuesRead } from './client-test.ts';
import { findCoordinator } from './coordinator.ts';
import type { Driver } from './drivers/driver.ts';
import { JAVA } from './drivers/libraries.ts';
import { applyFault } from './faults.ts';
import { SCENARIO_LIMIT_MS, sharedTarget, until } from './target.ts';
import { sharedTools } from './tool-runner.ts';

/** Leaves a transaction open at offset 1 of a new topic of the same name, between two plain records. */
async function openTransaction(producer: Driver, other: Driver, name: string) {
  await other.create(name, 1);
  await other.produce(name, ['before']);
  await producer.init(name);
  await producer.begin();
  await producer.produce(name, valuesLabelled('open'));
  await other.produce(name, ['behind']);
}

async function expectAborted(reader: Driver, name: string) {
  await reader.join(name, name, { 'isolation.level': 'read_committed' });
  await until(() => expect(valuesRead(reader)).toContain('behind'));
  expect(valuesRead(reader)).toEqual(['before', 'behind']);
}

function defineTests() {
  const target = sharedTarget();
  const tools = sharedTools(target);
  const table = (line: string, on = target) => tools.table('kafka-transactions', line, { target: on });

  clientTest('lists and describes an open transaction, and terminates it', async ({ drive }) => {
    const [producer, other] = await Promise.all([drive(JAVA, target), drive(JAVA, target)]);
    await openTransaction(producer, other, 'open');
    const coordinator = String((await findCoordinator(target, 'open', 'transaction')).nodeId);

    const listed = await table('list');
    expect(listed).toEqual([
      {
        TransactionalId: 'open',
        Coordinator: coordinator,
        ProducerId: expect.stringMatching(/^\d+$/),
        TransactionState: 'Ongoing',
      },
    ]);
    const { ProducerId } = listed[0]!;
    expect(await table('list --duration-filter 3600000')).toEqual([]);
    expect(await table('describe --transactional-id open')).toMatchObject([
      {
        CoordinatorId: coordinator,
        ProducerId,
        ProducerEpoch: '0',
        TransactionState: 'Ongoing',
        TransactionTimeoutMs: '60000',
        TopicPartitions: 'open-0',
      },
    ]);
    expect(await table('describe-producers --topic open --partition 0')).toContainEqual(
      expect.objectContaining({ ProducerId, LastSequence: '39', CurrentTransactionStartOffset: '1' }),
    );
    expect(await table('find-hanging --topic open --max-transaction-timeout 0')).toEqual([]);

    await tools.run('kafka-transactions', 'forceTerminateTransaction --transactionalId open');
    await expectAborted(other, 'open');
    await expect(producer.end('commit')).rejects.toThrow(/ProducerFenced|InvalidProducerEpoch/);
  });

  clientTest(
    'finds and aborts a transaction that its coordinator has lost',
    async ({ drive, onTestFinished }) => {
      const cluster = await serve();
      onTestFinished(async () => expect(await cluster.stop()).toBe(0));
      const [producer, other] = await Promise.all([drive(JAVA, cluster), drive(JAVA, cluster)]);
      await openTransaction(producer, other, 'hanging');
      await applyFault(cluster, 'stop', 0, 1, 2);
      for (const { logDir } of cluster.brokers) {
        const lost = readdirSync(logDir).filter((name) => name.startsWith('__transaction_state-'));
        for (const name of lost) rmSync(join(logDir, name), { recursive: true });
      }
      await applyFault(cluster, 'start', 0, 1, 2);

      const findHanging = () => table('find-hanging --topic hanging --max-transaction-timeout 0', cluster);
      expect(await findHanging()).toMatchObject([{ Topic: 'hanging', Partition: '0', StartOffset: '1' }]);
      await tools.run('kafka-transactions', 'abort --topic hanging --partition 0 --start-offset 1', {
        target: cluster,
      });
      expect(await findHanging()).toEqual([]);
      await expectAborted(other, 'hanging');
    },
  );
}

describeWith(JAVA.programs, 'kafka-transactions', defineTests, { timeout: SCENARIO_LIMIT_MS });
