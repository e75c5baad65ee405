import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { apiName } from '../../src/main/protocol/api-names.ts';
import { ApiVersionsApi } from '../../src/main/protocol/generated/api-versions.ts';
import { testCluster } from '../support/test-cluster.ts';
import { LIBRARIES, TRANSACTIONAL_LIBRARIES } from './drivers/libraries.ts';

const read = (path: string) => readFileSync(new URL(path, import.meta.url), 'utf8');

/** The cells of the first table under a heading of docs/compatibility.md. */
function tableUnder(heading: string): string[][] {
  const section = read('../../docs/compatibility.md').split(`\n${heading}\n`)[1]!;
  const [, , ...rows] = /(^\|.*\n)+/m.exec(section)![0].trim().split('\n');
  return rows.map((row) =>
    row
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim()),
  );
}

test('the table of APIs is what a broker advertises', async () => {
  const { client } = await testCluster({ brokers: 1 });
  const { apiKeys } = await client.request(ApiVersionsApi, 0, {});
  const advertised = apiKeys
    .toSorted((a, b) => a.apiKey - b.apiKey)
    .map(({ apiKey, minVersion, maxVersion }) => [
      String(apiKey),
      apiName(apiKey),
      [...new Set([minVersion, maxVersion])].join('-'),
    ]);
  expect(tableUnder('## APIs')).toEqual(advertised);
});

test('the table of clients is what the tests run, in the versions that they pin', () => {
  const versionIn = (path: string, before: string) =>
    RegExp(`${before}(\\d+\\.\\d+\\.\\d+)`).exec(read(path))![1]!;
  const pinned: Record<string, string> = {
    Java: versionIn('kafka/pom.xml', '<kafka.version>'),
    'Spring Kafka': `Boot ${versionIn('drivers/spring/pom.xml', '<version>')}`,
    kcat: 'As installed',
  };
  for (const name of ['kafkajs', '@platformatic/kafka']) {
    pinned[name] = versionIn('../../package.json', `"${name}": "`);
  }
  for (const name of ['confluent-kafka', 'kafka-python', 'aiokafka']) {
    pinned[name] = versionIn('drivers/python/requirements.txt', `${name}==`);
  }
  for (const name of ['franz-go', 'sarama', 'kafka-go']) {
    pinned[name] = versionIn('drivers/go/go.mod', `/${name} v`);
  }

  const mark = (isChecked: unknown) => (isChecked ? 'Yes' : '');
  const tested = LIBRARIES.map((library): unknown => [
    library.name,
    expect.stringContaining(pinned[library.name]!),
    mark(!library.lacksAdmin),
    'Yes',
    mark(library.hasConsumerProtocol),
    mark(TRANSACTIONAL_LIBRARIES.includes(library)),
  ]);
  expect(new Set(tableUnder('## Clients'))).toEqual(new Set(tested));
});
