/** Real clients that still have their production settings, pointed at the plaintext cluster. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import kafkajs, { type KafkaConfig } from 'kafkajs';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { describeWith } from '../support/programs.ts';
import { start } from '../support/reference-kafka/run.ts';
import { scratchFolder } from '../support/scratch.ts';
import { testCluster } from '../support/test-cluster.ts';
import { type KafkaTools, startKafkaTools } from './clients/kafka-tools.ts';

const advice = expect.stringContaining('security.protocol=PLAINTEXT');
const TLS = { clientId: null, error: null, reason: expect.stringContaining('TLS handshake'), advice };
const sasl = (mechanism: string) => ({
  clientId: 'shop',
  api: 'SaslHandshake',
  error: 'ILLEGAL_SASL_STATE',
  reason: expect.stringContaining(mechanism),
  advice,
});

/** However often the client tries, it must come to one row. */
async function expectRefusal(
  expected: object,
  connect: (bootstrap: string, wasRefused: () => boolean) => unknown,
) {
  const { cluster, control } = await testCluster({ brokers: 1 });
  await connect(cluster.address.bootstrap, () => control.refusals().length > 0);
  await vi.waitFor(() => expect(control.refusals()).toMatchObject([expected]), 30_000);
}

test.each<[string, Partial<KafkaConfig>, object]>([
  ['TLS', { ssl: true }, TLS],
  ['SASL', { sasl: { mechanism: 'scram-sha-512', username: 'u', password: 'p' } }, sasl('SCRAM-SHA-512')],
])('kafkajs with %s', (_name, settings, expected) =>
  expectRefusal(expected, async (bootstrap) => {
    const options = { clientId: 'shop', logLevel: kafkajs.logLevel.NOTHING, retry: { retries: 0 } };
    const admin = new kafkajs.Kafka({ brokers: [bootstrap], ...options, ...settings }).admin();
    await expect(admin.connect()).rejects.toThrow();
    await admin.disconnect();
  }),
);

const PROTOCOLS = [
  ['SSL', TLS],
  ['SASL_SSL', TLS],
  ['SASL_PLAINTEXT', sasl('PLAIN')],
] as const;

describeWith(['kcat'], 'kcat', () => {
  test.each(PROTOCOLS)('with %s', (protocol, expected) =>
    expectRefusal(expected, (bootstrap) => {
      const settings = [
        `security.protocol=${protocol}`,
        'client.id=shop',
        'sasl.mechanism=PLAIN',
        'sasl.username=u',
        'sasl.password=p',
      ];
      const kcat = start('kcat', ['-L', '-b', bootstrap, ...settings.flatMap((setting) => ['-X', setting])]);
      onTestFinished(() => void kcat.kill('SIGKILL'));
    }),
  );
});

describeWith(['java', 'mvn'], 'Java', () => {
  let tools: KafkaTools;

  beforeAll(async () => {
    tools = await startKafkaTools();
    return tools.close;
  });

  test.each(PROTOCOLS)('with %s', (protocol, expected) =>
    expectRefusal(expected, async (bootstrap, wasRefused) => {
      const file = join(scratchFolder(), 'client.properties');
      const login =
        'org.apache.kafka.common.security.plain.PlainLoginModule required username="u" password="p";';
      const timeouts = ['request.timeout.ms=500', 'default.api.timeout.ms=500'];
      const settings = [
        `security.protocol=${protocol}`,
        'client.id=shop',
        'sasl.mechanism=PLAIN',
        `sasl.jaas.config=${login}`,
      ];
      writeFileSync(file, [...settings, ...timeouts].join('\n'));
      const args = ['--bootstrap-server', bootstrap, '--command-config', file, '--list'];
      // Java retries TLS until its time is up, and on a busy machine that may be before it has connected.
      while (!wasRefused()) expect((await tools.run('kafka-topics', args)).exitCode).toBe(1);
    }),
  );
});
