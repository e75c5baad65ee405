import type { LogConfig } from '../../log/log-config.ts';
import type { BrokerSettings } from './broker-settings.ts';
import { invalidConfig, normalizeEach, type Overrides } from './definition.ts';
import { TOPIC_DEFINITIONS, type TopicConfigName, topicDefinitions } from './topic-definitions.ts';

export type { Overrides };

export function normalizeOverrides(
  given: Iterable<{ name: string; value: string | null }>,
  settings: BrokerSettings,
): Overrides {
  const overrides = normalizeEach(given, topicDefinitions, 'topic');
  if (overrides['remote.storage.enable'] === 'true') {
    throw invalidConfig('remote.storage.enable', 'Cordwood has no tiered storage.');
  }
  const least = topicSetting('min.compaction.lag.ms', overrides, settings);
  const most = topicSetting('max.compaction.lag.ms', overrides, settings);
  const atFault = ['min.compaction.lag.ms', 'max.compaction.lag.ms'].find((name) => name in overrides);
  if (atFault && BigInt(least) > BigInt(most)) {
    throw invalidConfig(
      atFault,
      `min.compaction.lag.ms (${least}) cannot exceed max.compaction.lag.ms (${most}).`,
    );
  }
  return overrides;
}

export function topicSetting(name: TopicConfigName, overrides: Overrides, settings: BrokerSettings): string {
  return overrides[name] ?? settings.topicDefault(TOPIC_DEFINITIONS[name]);
}

/** Every election asks again for each of a topic's replicas, and they can all share one answer. */
const logConfigs = new WeakMap<Overrides, { layers: object; config: LogConfig }>();

export function toLogConfig(overrides: Overrides, settings: BrokerSettings): LogConfig {
  const { layers } = settings;
  const known = logConfigs.get(overrides);
  if (known?.layers === layers) return known.config;
  const config = resolveLogConfig(overrides, settings);
  logConfigs.set(overrides, { layers, config });
  return config;
}

function resolveLogConfig(overrides: Overrides, settings: BrokerSettings): LogConfig {
  const value = (name: TopicConfigName): string => topicSetting(name, overrides, settings);
  const compression = value('compression.type');
  return {
    segmentBytes: Number(value('segment.bytes')),
    segmentMs: BigInt(value('segment.ms')),
    segmentJitterMs: BigInt(value('segment.jitter.ms')),
    segmentIndexBytes: Number(value('segment.index.bytes')),
    indexIntervalBytes: Number(value('index.interval.bytes')),
    maxMessageBytes: Number(value('max.message.bytes')),
    flushMessages: BigInt(value('flush.messages')),
    flushMs: Number(value('flush.ms')),
    compression: compression === 'uncompressed' ? 'none' : (compression as LogConfig['compression']),
    compact: value('cleanup.policy').includes('compact'),
    delete: value('cleanup.policy').includes('delete'),
    retentionMs: BigInt(value('retention.ms')),
    retentionBytes: Number(value('retention.bytes')),
    deleteRetentionMs: BigInt(value('delete.retention.ms')),
    minCompactionLagMs: BigInt(value('min.compaction.lag.ms')),
    maxCompactionLagMs: BigInt(value('max.compaction.lag.ms')),
    minCleanableDirtyRatio: Number(value('min.cleanable.dirty.ratio')),
    logAppendTime: value('message.timestamp.type') === 'LogAppendTime',
    timestampBeforeMaxMs: BigInt(value('message.timestamp.before.max.ms')),
    timestampAfterMaxMs: BigInt(value('message.timestamp.after.max.ms')),
  };
}
