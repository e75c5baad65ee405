import { expect } from 'vitest';
import { ApiVersionsApi } from '../../../src/main/protocol/generated/api-versions.ts';
import { startKafka } from '../../support/reference-kafka/node.ts';
import { serve } from '../../support/serve.ts';
import { WireClient } from '../../support/wire-client.ts';

export interface Settings {
  both: Record<string, string | number>;
  kafka: Record<string, string | number>;
}

export const DEFAULT_SETTINGS: Settings = { both: {}, kafka: {} };

/** Short timers, so that a story can see them run out. */
export const QUICK_SETTINGS: Settings = {
  both: {
    'group.consumer.max.size': 4,
    'group.max.size': 4,
    'group.consumer.min.heartbeat.interval.ms': 50,
    'group.consumer.min.session.timeout.ms': 100,
    'group.min.session.timeout.ms': 100,
    'log.cleaner.backoff.ms': 50,
    'log.cleaner.dedupe.buffer.size': 4_000_000,
    'log.retention.check.interval.ms': 200,
    'transaction.abort.timed.out.transaction.cleanup.interval.ms': 100,
  },
  // Cordwood's defaults, and what it does without a setting.
  kafka: {
    'group.consumer.assignment.interval.ms': 0,
    'group.consumer.assignor.offload.enable': 'false',
    'group.initial.rebalance.delay.ms': 0,
    'log.initial.task.delay.ms': 0,
    'offsets.topic.num.partitions': 3,
    'transaction.state.log.num.partitions': 3,
  },
};

async function offeredAt(port: number) {
  const client = await WireClient.connect(port);
  try {
    return (await client.request(ApiVersionsApi, 0, {})).apiKeys;
  } finally {
    client.close();
  }
}

/** One broker of each kind. Both are asked at the versions that Cordwood offers. */
export async function startPair(settings: Settings) {
  const kafka = await startKafka({ ...settings.both, ...settings.kafka });
  const options = Object.entries(settings.both).flatMap(([name, value]) => ['--set', `${name}=${value}`]);
  const cordwood = await serve({ args: ['--brokers', '1', ...options] });
  const { port } = cordwood.brokers[0]!;
  const offered = await offeredAt(port);
  return {
    brokers: [
      { port: kafka.port, offered },
      { port, offered },
    ] as const,
    offered,
    offeredByKafka: await offeredAt(kafka.port),
    async stop() {
      await kafka.close();
      expect(await cordwood.stop()).toBe(0);
    },
  };
}
