import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeWith } from '../support/programs.ts';
import { runKafkaTool } from '../support/reference-kafka/java.ts';
import { scratchFolder } from '../support/scratch.ts';
import { clientTest, valuesLabelled } from './client-test.ts';
import { committedTotal } from './coordinator.ts';
import { JAVA } from './drivers/libraries.ts';
import { SCENARIO_LIMIT_MS, sharedTarget, until } from './target.ts';
import { sharedTools } from './tool-runner.ts';

interface Formatted {
  key: { type: number; data: Record<string, unknown> };
  value: { version: number; data: Record<string, unknown> } | null;
}

function defineTests() {
  const target = sharedTarget();
  const tools = sharedTools(target);
  const lines = async (...command: Parameters<typeof tools.run>) =>
    (await tools.run(...command)).split(/\r?\n/);

  async function produceLines(topic: string, input: string[]) {
    await tools.run('kafka-topics', `--create --topic ${topic} --partitions 1`);
    const args = [
      '--bootstrap-server',
      target.bootstrap,
      '--topic',
      topic,
      '--reader-property',
      'parse.key=true',
    ];
    const outcome = await runKafkaTool('org.apache.kafka.tools.ConsoleProducer', args, input.join('\n'));
    expect(outcome).toMatchObject({ exitCode: 0, stderr: '' });
  }

  /** Every record of an internal topic, as one of Kafka's own formatters decodes it. */
  async function decode(topic: string, formatter: string): Promise<Formatted[]> {
    const ends = (await lines('kafka-get-offsets', `--topic ${topic}`)).map((line) => line.split(':'));
    const decoded: Formatted[] = [];
    for (const [, partition, end] of ends.filter(([, , offset]) => offset !== '0')) {
      const range = `--topic ${topic} --partition ${partition} --offset earliest --max-messages ${end}`;
      const output = await tools.run(
        'kafka-console-consumer',
        `${range} --formatter org.apache.kafka.tools.consumer.${formatter}`,
      );
      decoded.push(...(JSON.parse(`[${output.replace(/}\s*{/g, '},{')}]`) as Formatted[]));
    }
    return decoded;
  }

  clientTest("Kafka's formatters read our records of groups, offsets and transactions", async ({ drive }) => {
    const driver = await drive(JAVA, target);
    await driver.create('ledger', 1);
    await driver.init('bookkeeper');
    await driver.begin();
    await driver.produce('ledger', valuesLabelled('entry'));
    await driver.end('commit');
    await driver.join('audit', 'ledger', {
      'client.id': 'auditor',
      'isolation.level': 'read_committed',
      'auto.commit.interval.ms': '100',
    });
    await until(async () => expect(await committedTotal(target, 'audit')).toBe(41));
    await driver.leave();

    const offsets = await decode('__consumer_offsets', 'OffsetsMessageFormatter');
    expect(offsets.findLast(({ key }) => key.data.group === 'audit')).toMatchObject({
      key: { type: 1, data: { topic: 'ledger', partition: 0 } },
      value: {
        data: { offset: 41, leaderEpoch: 0, metadata: '', commitTimestamp: expect.closeTo(Date.now(), -7) },
      },
    });

    const groups = await decode('__consumer_offsets', 'GroupMetadataMessageFormatter');
    const member = {
      clientId: 'auditor',
      clientHost: '/127.0.0.1',
      sessionTimeout: 45_000,
      rebalanceTimeout: 300_000,
    };
    expect(groups.filter(({ key }) => key.data.group === 'audit').slice(-2)).toMatchObject([
      {
        key: { type: 2 },
        value: { data: { protocolType: 'consumer', generation: 1, protocol: 'range', members: [member] } },
      },
      { key: { type: 2 }, value: { data: { protocolType: 'consumer', generation: 2, members: [] } } },
    ]);

    const transactions = await decode('__transaction_state', 'TransactionLogMessageFormatter');
    const enrolled = [{ topic: 'ledger', partitionIds: [0] }];
    expect(transactions.map(({ key, value }) => ({ ...key.data, ...value?.data }))).toMatchObject([
      {
        transactionalId: 'bookkeeper',
        transactionStatus: 'Empty',
        producerEpoch: 0,
        transactionTimeoutMs: 60_000,
      },
      { transactionStatus: 'Ongoing', transactionPartitions: enrolled },
      { transactionStatus: 'PrepareCommit', transactionPartitions: enrolled },
      { transactionStatus: 'CompleteCommit' },
    ]);
  });

  test('the console consumer reads what the console producer wrote, and resumes in its group', async () => {
    await produceLines('console', ['a\tash', 'b\tbirch', 'c\tcedar']);
    const consume = (options: string) =>
      lines(
        'kafka-console-consumer',
        `--topic console --formatter-property print.key=true --from-beginning ${options}`,
      );
    expect(await consume('--group console --max-messages 2')).toEqual(['a\tash', 'b\tbirch']);
    expect(await consume('--group console --max-messages 1')).toEqual(['c\tcedar']);
    expect(await consume('--max-messages 1')).toEqual(['a\tash']);
  });

  test('kafka-delete-records moves the log start, which kafka-get-offsets shows', async () => {
    await produceLines('trimmed', ['a\tash', 'b\tbirch', 'c\tcedar']);
    const offsetAt = (time: string) => tools.run('kafka-get-offsets', `--topic trimmed --time ${time}`);
    const deleteBefore = async (offset: number) => {
      const path = join(scratchFolder(), 'offsets.json');
      writeFileSync(
        path,
        JSON.stringify({ version: 1, partitions: [{ topic: 'trimmed', partition: 0, offset }] }),
      );
      return (await tools.attempt('kafka-delete-records', '--offset-json-file', { paths: [path] })).stdout;
    };
    expect(await offsetAt('earliest')).toBe('trimmed:0:0');
    expect(await offsetAt('max-timestamp')).toMatch(/^trimmed:0:[0-2]$/);

    expect(await deleteBefore(2)).toContain('partition: trimmed-0\tlow_watermark: 2');
    expect(await offsetAt('earliest')).toBe('trimmed:0:2');
    expect(await offsetAt('0')).toBe('trimmed:0:2');
    expect(await offsetAt('latest')).toBe('trimmed:0:3');
    expect(
      await tools.run('kafka-console-consumer', '--topic trimmed --from-beginning --max-messages 1'),
    ).toBe('cedar');

    expect(await deleteBefore(4)).toContain('OffsetOutOfRangeException');
    expect(await deleteBefore(-1)).toContain('low_watermark: 3');
  });

  test('kafka-topics grows a topic, and tells internal topics from others', async () => {
    await tools.run('kafka-topics', '--create --topic grown --partitions 1');
    await tools.run('kafka-topics', '--alter --topic grown --partitions 2');
    expect(await lines('kafka-get-offsets', '--topic grown')).toEqual(['grown:0:0', 'grown:1:0']);
    await until(() => committedTotal(target, 'any'));
    expect(await lines('kafka-topics', '--list')).toContain('__consumer_offsets');
    expect(await lines('kafka-topics', '--list --exclude-internal')).not.toContain('__consumer_offsets');
    expect(await tools.run('kafka-topics', '--describe --topic __consumer_offsets')).toContain(
      'cleanup.policy=compact',
    );
  });
}

describeWith(JAVA.programs, "Kafka's tools", defineTests, { timeout: SCENARIO_LIMIT_MS });
