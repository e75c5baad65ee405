import { appendFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFailed, onTestFinished, test } from 'vitest';
import { consumeAll, describeTopic } from '../support/kafka-calls.ts';
import { describeWith } from '../support/programs.ts';
import { javaProgramArguments } from '../support/reference-kafka/java.ts';
import { freePorts } from '../support/reference-kafka/node.ts';
import { scratchFolder } from '../support/scratch.ts';
import { serve, type Served } from '../support/serve.ts';
import { startInBackground } from './background.ts';
import { applyFault } from './faults.ts';
import { askAnyBroker, askBroker, SCENARIO_LIMIT_MS, until } from './target.ts';

const STRINGS = 'org.apache.kafka.connect.storage.StringConverter';

/** A distributed worker, whose three topics have Connect's default partitions and replicas. */
async function startWorker({ bootstrap }: Served) {
  const program = await javaProgramArguments(join(import.meta.dirname, 'connect/LineSource.java'));
  const address = `http://127.0.0.1:${(await freePorts(1))[0]}`;
  const settings = {
    'bootstrap.servers': bootstrap,
    listeners: address,
    'group.id': 'connect',
    'config.storage.topic': 'connect-configs',
    'offset.storage.topic': 'connect-offsets',
    'status.storage.topic': 'connect-status',
    'key.converter': STRINGS,
    'value.converter': STRINGS,
  };
  const file = join(scratchFolder(), 'worker.properties');
  writeFileSync(
    file,
    Object.entries(settings)
      .map((entry) => entry.join('='))
      .join('\n'),
  );
  const { stop } = startInBackground({ onTestFailed, onTestFinished }, 'java', [...program, file]);

  async function request(path: string, body?: object): Promise<unknown> {
    const put = body && {
      method: 'PUT',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    };
    const response = await fetch(address + path, put);
    const text = await response.text();
    expect(response.ok, text).toBe(true);
    return JSON.parse(text);
  }
  await until(() => request('/health'));
  return { request, stop };
}

function untilCopied(cluster: Served, lines: string[]) {
  return until(async () => {
    const { partitions } = await askAnyBroker(cluster, (client) => describeTopic(client, 'copied'));
    const { port } = cluster.brokers[partitions[0]!.leaderId]!;
    expect(await askBroker(port, (client) => consumeAll(client, 'copied'))).toEqual(lines);
  });
}

describeWith(['java', 'mvn'], 'Kafka Connect', () => {
  test(
    'keeps its configs and offsets over restarts of the brokers and the worker',
    { timeout: SCENARIO_LIMIT_MS },
    async () => {
      const file = join(scratchFolder(), 'lines.txt');
      writeFileSync(file, 'ash\n');
      const config = { name: 'lines', 'connector.class': 'LineSource', file, topic: 'copied' };
      let cluster = await serve();
      onTestFinished(async () => expect(await cluster.stop()).toBe(0));
      let worker = await startWorker(cluster);
      await worker.request('/connectors/lines/config', config);
      await untilCopied(cluster, ['ash']);

      await applyFault(cluster, 'stop', 0, 1, 2);
      await applyFault(cluster, 'start', 0, 1, 2);
      appendFileSync(file, 'birch\n');
      await untilCopied(cluster, ['ash', 'birch']);

      await worker.stop('SIGTERM');
      expect(await cluster.stop()).toBe(0);
      appendFileSync(file, 'cedar\n');
      cluster = await serve({ data: cluster.data });
      worker = await startWorker(cluster);
      expect(await worker.request('/connectors/lines/config')).toEqual(config);
      await untilCopied(cluster, ['ash', 'birch', 'cedar']);
      const running = { state: 'RUNNING' };
      await until(async () =>
        expect(await worker.request('/connectors/lines/status')).toMatchObject({
          connector: running,
          tasks: [running],
        }),
      );
    },
  );
});
