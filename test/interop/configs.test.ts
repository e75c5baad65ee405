import kafkajs from 'kafkajs';
import { beforeAll, expect, test } from 'vitest';
import { describeWith } from '../support/programs.ts';
import { testCluster } from '../support/test-cluster.ts';
import { type KafkaTools, startKafkaTools } from './clients/kafka-tools.ts';

const ORDERS = { topics: [{ name: 'orders' }] };

describeWith(['java', 'mvn'], 'kafka-configs', () => {
  let tools: KafkaTools;

  beforeAll(async () => {
    tools = await startKafkaTools();
    return tools.close;
  });

  async function start() {
    const { cluster, control } = await testCluster(ORDERS);
    const attempt = (args: string) =>
      tools.run('kafka-configs', ['--bootstrap-server', cluster.address.bootstrap, ...args.split(' ')]);
    async function run(args: string) {
      const { exitCode, stdout, stderr } = await attempt(args);
      expect(exitCode, stderr).toBe(0);
      return stdout;
    }
    return { control, attempt, run };
  }

  test.each([
    [
      '--topic orders',
      'cleanup.policy=[compact,delete]',
      'DYNAMIC_TOPIC_CONFIG:cleanup.policy=compact,delete',
    ],
    [
      '--broker 1',
      'log.segment.bytes=2000000',
      'DYNAMIC_BROKER_CONFIG:log.segment.bytes=2000000, DEFAULT_CONFIG',
    ],
    ['--broker-defaults', 'log.retention.ms=1000', 'DYNAMIC_DEFAULT_BROKER_CONFIG:log.retention.ms=1000'],
    [
      '--group billing',
      'consumer.session.timeout.ms=50000',
      'DYNAMIC_GROUP_CONFIG:consumer.session.timeout.ms=50000',
    ],
  ])('%s: sets, describes and deletes', async (entity, setting, shown) => {
    const { run, control } = await start();
    const [name] = setting.split('=');
    await run(`--alter ${entity} --add-config ${setting}`);
    expect(await run(`--describe ${entity}`)).toContain(shown);
    await run(`--alter ${entity} --delete-config ${name}`);
    expect(await run(`--describe ${entity}`)).not.toContain(name);
    expect(control.refusals()).toEqual([]);
  });

  test('describes all settings, and all entities of a kind', async () => {
    const { run } = await start();
    await run('--alter --group billing --add-config consumer.heartbeat.interval.ms=6000');
    expect(await run('--describe --entity-type groups')).toContain('consumer.heartbeat.interval.ms=6000');
    expect(await run('--describe --entity-type topics --all')).toContain('segment.bytes=1073741824');
    expect((await run('--describe --entity-type brokers --all')).match(/ num\.partitions=1 /g)).toHaveLength(
      3,
    );
  });

  test('prints why a change is refused', async () => {
    const { attempt } = await start();
    expect(await attempt('--alter --broker 0 --add-config num.partitions=3')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('num.partitions cannot change while the cluster runs'),
    });
    expect((await attempt('--alter --topic orders --add-config retention.ms=soon')).stderr).toContain(
      'it must be a whole number',
    );
  });
});

test("kafkajs replaces a topic's and a broker's settings", async () => {
  const { cluster } = await testCluster(ORDERS);
  const brokers = cluster.address.bootstrap.split(',');
  const admin = new kafkajs.Kafka({ brokers, logLevel: kafkajs.logLevel.NOTHING }).admin();
  const { TOPIC, BROKER } = kafkajs.ConfigResourceTypes;
  const replace = (type: number, resourceName: string, name: string, value: string) =>
    admin.alterConfigs({
      validateOnly: false,
      resources: [{ type, name: resourceName, configEntries: [{ name, value }] }],
    });
  async function changed(type: number, name: string) {
    const { resources } = await admin.describeConfigs({ includeSynonyms: true, resources: [{ type, name }] });
    return resources[0]!.configEntries
      .filter(({ isDefault }) => !isDefault)
      .map(({ configName, configValue }) => `${configName}=${configValue}`);
  }

  await admin.connect();
  try {
    await replace(TOPIC, 'orders', 'retention.ms', '5000');
    await replace(TOPIC, 'orders', 'segment.ms', '6000');
    expect(await changed(TOPIC, 'orders')).toEqual(['segment.ms=6000']);
    await replace(BROKER, '2', 'max.connections', '77');
    expect([await changed(BROKER, '1'), await changed(BROKER, '2')]).toEqual([[], ['max.connections=77']]);
    await expect(replace(TOPIC, 'orders', 'segment.ms', '0')).rejects.toMatchObject({
      type: 'INVALID_CONFIG',
    });
  } finally {
    await admin.disconnect();
  }
});
