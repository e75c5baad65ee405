import type { LogConfig } from '../../log/log-config.ts';
import { ErrorCode } from '../../protocol/error-code.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { brokerDefinitions, type BrokerSettings } from './broker-settings.ts';
import { type ConfigDefinition, normalizeValue } from './definition.ts';
import {
  TOPIC_DEFINITIONS,
  type TopicConfigName,
  type TopicDefinition,
  topicDefinitions,
} from './topic-definitions.ts';

/** The settings that a topic was given, as opposed to those it inherits. */
export type Overrides = Readonly<Record<string, string>>;

export interface ConfigValue {
  name: string;
  value: string;
  source: 'topic' | 'broker' | 'default';
}

export interface DescribedConfig extends ConfigValue {
  definition: ConfigDefinition;
  /** Every level that has a value for it, strongest first. */
  levels: ConfigValue[];
}

export function normalizeOverrides(given: readonly { name: string; value: string | null }[]): Overrides {
  const overrides = Object.fromEntries(
    given.map(({ name, value }) => {
      const definition = topicDefinitions.get(name);
      if (!definition) {
        throw new Refusal(ErrorCode.INVALID_CONFIG, `Unknown topic config name: ${name}`, name);
      }
      if (value === null) throw new Refusal(ErrorCode.INVALID_CONFIG, `${name} cannot be null.`, name);
      return [name, normalizeValue(name, definition.rule, value)];
    }),
  );
  if (overrides['remote.storage.enable'] === 'true') {
    throw new Refusal(ErrorCode.INVALID_CONFIG, 'Cordwood has no tiered storage.', 'remote.storage.enable');
  }
  return overrides;
}

export function describeTopicConfigs(overrides: Overrides, settings: BrokerSettings): DescribedConfig[] {
  return [...topicDefinitions].map(([name, definition]) => describe(name, definition, overrides, settings));
}

export function describeBrokerConfigs(settings: BrokerSettings, brokerCount: number): DescribedConfig[] {
  return [...brokerDefinitions].map(([name, definition]) => {
    const defaultValue =
      name === 'default.replication.factor'
        ? String(Math.min(Number(definition.defaultValue), brokerCount))
        : definition.defaultValue;
    const fallback: ConfigValue = { name, value: defaultValue, source: 'default' };
    const value = settings.given.get(name);
    if (value === undefined) return { ...fallback, definition, levels: [fallback] };
    const given: ConfigValue = { name, value, source: 'broker' };
    return { ...given, definition, levels: [given, fallback] };
  });
}

export function topicSetting(name: TopicConfigName, overrides: Overrides, settings: BrokerSettings): string {
  const definition = TOPIC_DEFINITIONS[name];
  return overrides[name] ?? settings.topicDefault(definition)?.value ?? definition.defaultValue;
}

/** Every election asks again for each of a topic's replicas, and they can all share one answer. */
const logConfigs = new WeakMap<Overrides, { settings: BrokerSettings; config: LogConfig }>();

export function toLogConfig(overrides: Overrides, settings: BrokerSettings): LogConfig {
  const known = logConfigs.get(overrides);
  if (known?.settings === settings) return known.config;
  const config = resolveLogConfig(overrides, settings);
  logConfigs.set(overrides, { settings, config });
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

function describe(
  name: string,
  definition: TopicDefinition,
  overrides: Overrides,
  settings: BrokerSettings,
): DescribedConfig {
  const fallback: ConfigValue = {
    name: definition.synonyms?.[0] ?? name,
    value: definition.defaultValue,
    source: 'default',
  };
  const levels = [fallback];
  const inherited = settings.topicDefault(definition);
  if (inherited) levels.unshift({ ...inherited, source: 'broker' });
  const own = overrides[name];
  if (own !== undefined) levels.unshift({ name, value: own, source: 'topic' });
  return { ...(levels[0] ?? fallback), name, definition, levels };
}
