/**
 * The same requests go to Apache Kafka and to Cordwood, each with one broker, at the oldest and the newest
 * version of every API that Cordwood advertises. The replies must agree, except as
 * differential/intended.ts lists.
 */
import { inspect } from 'node:util';
import { beforeAll, describe, expect, test } from 'vitest';
import { ApiVersionsApi, type ApiVersion } from '../../src/main/protocol/generated/api-versions.ts';
import { describeWith } from '../support/programs.ts';
import { startKafka } from '../support/reference-kafka/node.ts';
import { serve } from '../support/serve.ts';
import { WireClient } from '../support/wire-client.ts';
import { comparable } from './differential/comparable.ts';
import { differences } from './differential/differences.ts';
import { INTENDED_DIFFERENCES, intendedDifferences } from './differential/intended.ts';
import { alterConfigs } from './differential/scripts/alter-configs.ts';
import { alterPartitionReassignments } from './differential/scripts/alter-partition-reassignments.ts';
import { apiVersions } from './differential/scripts/api-versions.ts';
import { createPartitions } from './differential/scripts/create-partitions.ts';
import { createTopics } from './differential/scripts/create-topics.ts';
import { deleteTopics } from './differential/scripts/delete-topics.ts';
import { describeCluster } from './differential/scripts/describe-cluster.ts';
import { describeConfigs } from './differential/scripts/describe-configs.ts';
import { describeLogDirs } from './differential/scripts/describe-log-dirs.ts';
import { electLeaders } from './differential/scripts/elect-leaders.ts';
import { fetch } from './differential/scripts/fetch.ts';
import { findCoordinator } from './differential/scripts/find-coordinator.ts';
import { incrementalAlterConfigs } from './differential/scripts/incremental-alter-configs.ts';
import { initProducerId } from './differential/scripts/init-producer-id.ts';
import { listConfigResources } from './differential/scripts/list-config-resources.ts';
import { listOffsets } from './differential/scripts/list-offsets.ts';
import { listPartitionReassignments } from './differential/scripts/list-partition-reassignments.ts';
import { metadata } from './differential/scripts/metadata.ts';
import { offsetForLeaderEpoch } from './differential/scripts/offset-for-leader-epoch.ts';
import { produce } from './differential/scripts/produce.ts';
import { saslAuthenticate, saslHandshake } from './differential/scripts/sasl.ts';
import { Stage, type Script } from './differential/stage.ts';

const SCRIPTS = [
  alterConfigs,
  alterPartitionReassignments,
  apiVersions,
  createPartitions,
  createTopics,
  deleteTopics,
  describeCluster,
  describeConfigs,
  describeLogDirs,
  electLeaders,
  fetch,
  findCoordinator,
  incrementalAlterConfigs,
  initProducerId,
  listConfigResources,
  listOffsets,
  listPartitionReassignments,
  metadata,
  offsetForLeaderEpoch,
  produce,
  saslAuthenticate,
  saslHandshake,
];

describeWith(['java', 'mvn'], 'Kafka and Cordwood', () => {
  let ports: [kafka: number, cordwood: number];
  let offered: [kafka: ApiVersion[], cordwood: ApiVersion[]];
  let topicCount = 0;

  async function connected<Result>(port: number, use: (client: WireClient) => Promise<Result>) {
    const client = await WireClient.connect(port);
    try {
      return await use(client);
    } finally {
      client.close();
    }
  }

  const onBoth = <Result>(use: (client: WireClient) => Promise<Result>) =>
    Promise.all([connected(ports[0], use), connected(ports[1], use)]);

  beforeAll(async () => {
    const kafka = await startKafka();
    const cordwood = await serve({ args: ['--brokers', '1'] });
    ports = [kafka.port, cordwood.brokers[0]!.port];
    offered = await onBoth(async (client) => (await client.request(ApiVersionsApi, 0, {})).apiKeys);
    return async () => {
      await kafka.close();
      expect(await cordwood.stop()).toBe(0);
    };
  }, 300_000);

  function versionOf({ api }: Script, end: 'oldest' | 'newest') {
    const { minVersion, maxVersion } = offered[1].find(({ apiKey }) => apiKey === api.key)!;
    // Both advertise Produce from version 0, for librdkafka's sake, and serve it from 3.
    return end === 'oldest' ? Math.max(minVersion, api.versions.min) : maxVersion;
  }

  test('every API that Cordwood advertises has a script, and no version that Kafka lacks', () => {
    const [kafka, cordwood] = offered;
    expect(new Set(cordwood.map(({ apiKey }) => apiKey))).toEqual(new Set(SCRIPTS.map(({ api }) => api.key)));
    for (const { apiKey, minVersion, maxVersion } of cordwood) {
      const reference = kafka.find((api) => api.apiKey === apiKey)!;
      expect(minVersion, `API ${apiKey}`).toBe(reference.minVersion);
      expect(maxVersion, `API ${apiKey}`).toBeLessThanOrEqual(reference.maxVersion);
    }
  });

  test('every intended difference belongs to a scenario', () => {
    for (const { api, scenarios, reason } of INTENDED_DIFFERENCES) {
      const played = SCRIPTS.find((script) => script.api.name === api)!.scenarios;
      expect(Object.keys(played), reason).toEqual(expect.arrayContaining(scenarios));
    }
  });

  for (const script of SCRIPTS) {
    describe.each(['oldest', 'newest'] as const)(`${script.api.name}, %s version`, (end) => {
      test.each(Object.entries(script.scenarios))('%s', async (title, scenario) => {
        const topic = `topic-${topicCount++}`;
        const [kafka, cordwood] = await onBoth(async (client) =>
          comparable(await scenario(new Stage(client, script.api, versionOf(script, end), topic))),
        );
        expect(differences(kafka, cordwood), inspect({ kafka, cordwood }, { depth: null })).toEqual(
          intendedDifferences(script.api.name, title, end),
        );
      });
    });
  }
});
