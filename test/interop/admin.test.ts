import { beforeAll, expect, test } from 'vitest';
import { describeWith } from '../support/programs.ts';
import { runKafkaTool } from '../support/reference-kafka/java.ts';
import { serve } from '../support/serve.ts';
import { startJavaClient, type JavaClient } from './clients/java-client.ts';
import { sampleRecords } from './clients/records.ts';

function ledBy(leader: number) {
  const replicas = [0, 1, 2].map((place) => (leader + place) % 3);
  return { leader, replicas, isr: replicas };
}

describeWith(['java', 'mvn'], 'administration', () => {
  let bootstrap: string;
  let java: JavaClient;

  beforeAll(async () => {
    const cluster = await serve();
    bootstrap = cluster.bootstrap;
    java = await startJavaClient(bootstrap);
    return async () => {
      await java.close();
      expect(await cluster.stop()).toBe(0);
    };
  });

  test("Java's Admin sees every broker and its settings", async () => {
    expect(new Set(await java.call('listBrokers', {}))).toEqual(new Set([0, 1, 2]));
    expect(await java.call('brokerConfigs', { broker: 1 })).toMatchObject({
      'num.partitions': { value: '1', source: 'DEFAULT_CONFIG' },
      'default.replication.factor': { value: '3', source: 'DEFAULT_CONFIG' },
      'log.segment.bytes': { value: '1073741824', source: 'DEFAULT_CONFIG' },
    });
  });

  test("Java's Admin creates, describes and grows a topic", async () => {
    const topic = 'orders';
    await java.call('createTopic', { topic, partitionCount: 4, configs: { 'retention.ms': 60_000 } });
    expect(await java.call('listTopics', {})).toContain(topic);
    expect(await java.call('describeTopic', { topic })).toEqual([0, 1, 2, 0].map(ledBy));
    expect(await java.call('topicConfigs', { topic })).toMatchObject({
      'retention.ms': { value: '60000', source: 'DYNAMIC_TOPIC_CONFIG' },
      'cleanup.policy': { value: 'delete', source: 'DEFAULT_CONFIG' },
    });

    await java.call('growTopic', { topic, partitionCount: 6 });
    expect(await java.call('describeTopic', { topic })).toEqual([0, 1, 2, 0, 1, 2].map(ledBy));
    expect(await java.call('produce', { topic, partition: 5, records: sampleRecords(2) })).toEqual([0, 1]);
  });

  test("a topic that Java's Admin deletes comes back empty", async () => {
    const topic = 'again';
    const fill = async () => {
      await java.call('createTopic', { topic, partitionCount: 1 });
      return java.call('produce', { topic, partition: 0, records: sampleRecords(2) });
    };
    expect(await fill()).toEqual([0, 1]);
    await java.call('deleteTopic', { topic });
    expect(await java.call('listTopics', {})).not.toContain(topic);
    expect(await fill()).toEqual([0, 1]);
  });

  test("Java's Admin gets the exceptions that it documents", async () => {
    const topic = 'taken';
    const create = (request: object) =>
      java.call('createTopic', { topic: 'new', partitionCount: 1, ...request });
    await create({ topic });
    await expect(create({ topic })).rejects.toThrow(/TopicExistsException/);
    await expect(create({ topic: 'a/b' })).rejects.toThrow(/InvalidTopicException/);
    await expect(create({ configs: { 'retention.ms': 'soon' } })).rejects.toThrow(/InvalidConfiguration/);
    await expect(java.call('growTopic', { topic, partitionCount: 1 })).rejects.toThrow(/InvalidPartitions/);
    for (const command of ['describeTopic', 'topicConfigs', 'deleteTopic'] as const) {
      await expect(java.call(command, { topic: 'absent' })).rejects.toThrow(/UnknownTopicOrPartition/);
    }
  });

  test('kafka-topics creates, lists, describes and deletes a topic', async () => {
    const kafkaTopics = async (line: string) => {
      const args = ['--bootstrap-server', bootstrap, ...line.split(' ')];
      const { stdout, ...rest } = await runKafkaTool('org.apache.kafka.tools.TopicCommand', args);
      expect(rest, stdout).toEqual({ exitCode: 0, stderr: '' });
      return stdout.trim().split(/\s*\n\s*/);
    };

    const created = await kafkaTopics(
      '--create --topic tool --partitions 3 --replication-factor 1 --config segment.ms=90000',
    );
    expect(created).toEqual(['Created topic tool.']);
    expect(await kafkaTopics('--list')).toContain('tool');
    expect(await kafkaTopics('--describe --topic tool')).toEqual([
      expect.stringMatching(
        /^Topic: tool\tTopicId: [\w-]{22}\tPartitionCount: 3\tReplicationFactor: 1\tConfigs: .*segment\.ms=90000/,
      ),
      ...[0, 1, 2].map((id): unknown =>
        expect.stringContaining(`Partition: ${id}\tLeader: ${id}\tReplicas: ${id}\tIsr: ${id}`),
      ),
    ]);
    await kafkaTopics('--delete --topic tool');
    expect(await java.call('listTopics', {})).not.toContain('tool');
  });
});
