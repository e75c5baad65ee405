/** The broker settings that follow from topic settings, and those that are only accepted. */
import { MAX_INT64 } from '../../../shared/offsets.ts';
import { type ConfigDefinition, decimal, int, long, narrowed, ratio, type ValueRule } from './definition.ts';
import { topicDefinitions } from './topic-definitions.ts';

export interface BrokerDefinition extends Omit<ConfigDefinition, 'defaultValue'> {
  defaultValue: string | null;
  /** Whether it may change while the cluster runs. */
  isDynamic: boolean;
  /** The topic setting to which it gives a default. */
  topicName?: string;
  /** Kafka lists these only once they are set. */
  isUnlisted?: true;
}

const UNIT_MS: Record<string, bigint> = { minutes: 60_000n, hours: 3_600_000n };

export function unitOf(name: string): bigint {
  return UNIT_MS[name.slice(name.lastIndexOf('.') + 1)] ?? 1n;
}

function ignored(rule: ValueRule, defaultValue: string): BrokerDefinition {
  return { rule, defaultValue, isDynamic: true, ignored: true };
}

const throttle: BrokerDefinition = { ...ignored(long(0), String(MAX_INT64)), isUnlisted: true };

/** Kafka's tuning knobs that scripts and tools turn while it runs. They have no counterpart here. */
export const IGNORED_DEFINITIONS: Record<string, BrokerDefinition> = {
  'background.threads': ignored(int(1), '10'),
  'follower.replication.throttled.rate': throttle,
  'leader.replication.throttled.rate': throttle,
  'log.cleaner.io.buffer.load.factor': ignored(ratio, '0.9'),
  'log.cleaner.io.buffer.size': ignored(int(0), '524288'),
  'log.cleaner.io.max.bytes.per.second': ignored(
    decimal(Number.MAX_VALUE, 'a number, at least 0'),
    '1.7976931348623157E308',
  ),
  'log.cleaner.threads': ignored(int(1), '1'),
  'max.connection.creation.rate': ignored(int(0), '2147483647'),
  'max.connections.per.ip': ignored(int(0), '2147483647'),
  'num.io.threads': ignored(int(1), '8'),
  'num.network.threads': ignored(int(1), '3'),
  'num.recovery.threads.per.data.dir': ignored(int(1), '2'),
  'num.replica.fetchers': ignored(int(1), '1'),
  'replica.alter.log.dirs.io.max.bytes.per.second': throttle,
};

/** Where a time can be given in several units, only milliseconds are dynamic, and only hours have a default. */
export function* topicDefaults(): Generator<[string, BrokerDefinition]> {
  for (const [topicName, { synonyms = [], rule, defaultValue, ignored }] of topicDefinitions) {
    for (const name of synonyms) {
      const unit = unitOf(name);
      const shared = { topicName, ignored, isDynamic: unit === 1n };
      const hasDefault = name === synonyms.at(-1) && name !== 'log.flush.interval.ms';
      const own = unit === 1n ? defaultValue : String(BigInt(defaultValue) / unit);
      yield [
        name,
        { ...shared, rule: unit === 1n ? rule : asInt(rule), defaultValue: hasDefault ? own : null },
      ];
    }
  }
}

function asInt(rule: ValueRule): ValueRule {
  const expected = `${rule.expected} and below ${2 ** 31}`;
  return { ...narrowed(rule, expected, (value) => Number(value) < 2 ** 31), type: 'int' };
}
