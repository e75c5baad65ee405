import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { batchOf } from '../support/batches.ts';
import { consumeAll, describeTopic, produce } from '../support/kafka-calls.ts';
import { describeWith } from '../support/programs.ts';
import { runCli } from '../support/run-cli.ts';
import { scratchFolder } from '../support/scratch.ts';
import { serve, type Served } from '../support/serve.ts';
import type { WireClient } from '../support/wire-client.ts';
import { startKafkaTools, type KafkaTools, type ToolName } from './clients/kafka-tools.ts';
import { applyFault } from './faults.ts';
import { storedLog } from './partition-files.ts';
import { askBroker } from './target.ts';

/** Its one partition is on brokers 0 and 1, so broker 2 can answer whatever happens to them. */
const TOPIC = 'pair';
const PATIENTLY = { timeout: 30_000, interval: 10 };

function jsonFile(content: object) {
  const path = join(scratchFolder(), 'input.json');
  writeFileSync(path, JSON.stringify({ version: 1, ...content }));
  return path;
}

function planFile(replicas: number[]) {
  return jsonFile({ partitions: [{ topic: TOPIC, partition: 0, replicas }] });
}

describeWith(['java', 'mvn'], "Kafka's tools", () => {
  let tools: KafkaTools;
  let cluster: Served;

  beforeAll(async () => {
    tools = await startKafkaTools();
    return tools.close;
  });

  beforeEach(async () => {
    cluster = await serve({ args: ['--topic', `${TOPIC}:1:2`] });
    await write(0, 'first');
  });

  afterEach(async () => expect(await cluster.stop()).toBe(0));

  const ask = <Reply>(broker: number, call: (client: WireClient) => Promise<Reply>) =>
    askBroker(cluster.brokers[broker]!.port, call);

  async function write(leader: number, value: string) {
    const reply = await ask(leader, (client) => produce(client, TOPIC, batchOf([value]).bytes));
    expect(reply.errorCode).toBe(0);
  }

  async function placement() {
    const { partitions } = await ask(2, (client) => describeTopic(client, TOPIC));
    const { leaderId, replicaNodes, isrNodes } = partitions[0]!;
    return { leader: leaderId, replicas: replicaNodes, isr: isrNodes };
  }

  const logOn = (broker: number) => storedLog(join(cluster.brokers[broker]!.logDir, `${TOPIC}-0`));

  /** `paths` follow the line, and may hold spaces. */
  const attempt = (tool: ToolName, line: string, ...paths: string[]) =>
    tools.run(tool, ['--bootstrap-server', cluster.bootstrap, ...line.split(' '), ...paths]);

  async function run(...command: Parameters<typeof attempt>) {
    const { stdout, ...rest } = await attempt(...command);
    expect(rest, stdout).toEqual({ exitCode: 0, stderr: '' });
    return stdout.trim();
  }

  const reassign = (line: string, plan: string) =>
    run('kafka-reassign-partitions', `${line} --reassignment-json-file`, plan);

  test('kafka-leader-election gives a partition back to its preferred leader', async () => {
    const line = `--election-type preferred --topic ${TOPIC} --partition 0`;
    await applyFault(cluster, 'crash', 0);
    const refused = await attempt('kafka-leader-election', line);
    expect(refused.exitCode).toBe(1);
    expect(refused.stdout + refused.stderr).toContain('PreferredLeaderNotAvailableException');

    await applyFault(cluster, 'start', 0);
    await expect.poll(placement, PATIENTLY).toMatchObject({ leader: 1, isr: [0, 1] });
    expect(await run('kafka-leader-election', '--election-type preferred --all-topic-partitions')).toBe(
      'Successfully completed leader election (PREFERRED) for partitions pair-0',
    );
    expect(await placement()).toMatchObject({ leader: 0 });
    expect(await run('kafka-leader-election', line)).toBe(
      'Valid replica already elected for partitions pair-0',
    );
  });

  test('kafka-leader-election forces an unclean election', async () => {
    const line = `--election-type unclean --topic ${TOPIC} --partition 0`;
    await applyFault(cluster, 'crash', 1);
    await write(0, 'lost');
    await applyFault(cluster, 'crash', 0);
    const refused = await attempt('kafka-leader-election', line);
    expect(refused.exitCode).toBe(1);
    expect(refused.stdout + refused.stderr).toContain('EligibleLeadersNotAvailableException');

    await applyFault(cluster, 'start', 1);
    expect(await placement()).toMatchObject({ leader: -1 });
    expect(await run('kafka-leader-election', line)).toBe(
      'Successfully completed leader election (UNCLEAN) for partitions pair-0',
    );
    expect(await placement()).toMatchObject({ leader: 1, isr: [1] });
    expect(await ask(1, (client) => consumeAll(client, TOPIC))).toEqual(['first']);
  });

  test('kafka-topics finds under-replicated and unavailable partitions', async () => {
    const underReplicated = () => run('kafka-topics', '--describe --under-replicated-partitions');
    const unavailable = () => run('kafka-topics', '--describe --unavailable-partitions');
    expect([await underReplicated(), await unavailable()]).toEqual(['', '']);

    await applyFault(cluster, 'crash', 0);
    expect(await underReplicated()).toMatch(/^Topic: pair\tPartition: 0\tLeader: 1\tReplicas: 0,1\tIsr: 1\t/);
    expect(await unavailable()).toBe('');

    await applyFault(cluster, 'crash', 1);
    expect(await unavailable()).toMatch(/^Topic: pair\tPartition: 0\tLeader: none\tReplicas: 0,1\t/);
  });

  test('kafka-reassign-partitions generates, executes and verifies a move to a new broker', async () => {
    expect(await runCli('broker', 'add', '--data', cluster.data)).toMatchObject({ code: 0 });
    const generated = await run(
      'kafka-reassign-partitions',
      '--generate --broker-list 2,3 --topics-to-move-json-file',
      jsonFile({ topics: [{ topic: TOPIC }] }),
    );
    const [current, proposed] = generated
      .match(/^\{.*/gm)!
      .map((line) => JSON.parse(line) as { partitions: [{ replicas: number[] }] });
    expect(current!.partitions[0].replicas).toEqual([0, 1]);
    const { replicas } = proposed!.partitions[0];
    expect(new Set(replicas)).toEqual(new Set([2, 3]));

    const plan = jsonFile(proposed!);
    expect(await reassign('--execute', plan)).toContain(
      'Successfully started partition reassignment for pair-0',
    );
    await expect.poll(placement, PATIENTLY).toEqual({ leader: replicas[0], replicas, isr: replicas });
    expect(await reassign('--verify', plan)).toContain('Reassignment of partition pair-0 is completed.');
    expect(logOn(2)).toHaveLength(batchOf(['first']).bytes.length);
  });

  test('kafka-reassign-partitions lists a throttled move, and clears the throttle after it', async () => {
    const plan = planFile([2, 1]);
    const topicSettings = () => run('kafka-configs', `--describe --topic ${TOPIC}`);
    await applyFault(cluster, 'isolate', 2);
    expect(await reassign('--execute --throttle 1000', plan)).toContain('throttle limit was set to 1000 B/s');
    expect(await topicSettings()).toContain('follower.replication.throttled.replicas=0:2');
    expect(await run('kafka-reassign-partitions', '--list')).toContain(
      'pair-0: replicas: 2,1,0. adding: 2. removing: 0.',
    );
    expect(await reassign('--verify', plan)).toContain(
      'Reassignment of partition pair-0 is still in progress.',
    );

    await applyFault(cluster, 'rejoin', 2);
    await expect.poll(placement, PATIENTLY).toEqual({ leader: 2, replicas: [2, 1], isr: [2, 1] });
    expect(await reassign('--verify', plan)).toContain('Clearing topic-level throttles on topic pair');
    expect(await topicSettings()).not.toContain('throttled');
    expect(logOn(2)).toEqual(logOn(1));
  });

  test('kafka-reassign-partitions cancels a move', async () => {
    const plan = planFile([2, 1]);
    await applyFault(cluster, 'isolate', 2);
    await reassign('--execute', plan);
    expect(await reassign('--cancel', plan)).toContain(
      'Successfully cancelled partition reassignment for: pair-0',
    );
    expect(await placement()).toEqual({ leader: 0, replicas: [0, 1], isr: [0, 1] });
    expect(await run('kafka-reassign-partitions', '--list')).toBe('No partition reassignments found.');
  });

  test('kafka-log-dirs gives the size of every replica', async () => {
    const output = await run('kafka-log-dirs', '--describe');
    const { brokers } = JSON.parse(output.slice(output.indexOf('{'))) as { brokers: { broker: number }[] };
    const replica = { partition: 'pair-0', size: logOn(0).length, offsetLag: 0, isFuture: false };
    expect(brokers.toSorted((a, b) => a.broker - b.broker)).toMatchObject(
      cluster.brokers.map(({ id, logDir }) => ({
        broker: id,
        logDirs: [{ logDir, error: null, partitions: id === 2 ? [] : [replica] }],
      })),
    );
  });
});
