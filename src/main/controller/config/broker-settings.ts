import { MIN_SEGMENT_BYTES } from '../../../shared/limits.ts';
import { ErrorCode } from '../../protocol/error-code.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { boolean, type ConfigDefinition, int, long, normalizeValue } from './definition.ts';
import { type TopicDefinition, topicDefinitions } from './topic-definitions.ts';

const MAX_REQUEST_BYTES = 256 * 1024 * 1024;
const MAX_GROUP_SIZE = '10000';

const OWN_DEFINITIONS = {
  'auto.create.topics.enable': { rule: boolean, defaultValue: 'true' },
  'auto.leader.rebalance.enable': { rule: boolean, defaultValue: 'true' },
  'default.replication.factor': { rule: int(1), defaultValue: '3' },
  'delete.topic.enable': { rule: boolean, defaultValue: 'true' },
  'fetch.max.bytes': { rule: int(1024), defaultValue: '57671680' },
  'group.consumer.heartbeat.interval.ms': { rule: int(1), defaultValue: '5000' },
  'group.consumer.max.size': { rule: int(1), defaultValue: MAX_GROUP_SIZE },
  'group.consumer.session.timeout.ms': { rule: int(1), defaultValue: '45000' },
  'group.initial.rebalance.delay.ms': { rule: int(0), defaultValue: '0' },
  'group.max.session.timeout.ms': { rule: int(1), defaultValue: '1800000' },
  'group.max.size': { rule: int(1), defaultValue: MAX_GROUP_SIZE },
  'group.min.session.timeout.ms': { rule: int(0), defaultValue: '6000' },
  'leader.imbalance.check.interval.seconds': { rule: long(1), defaultValue: '300' },
  'log.cleaner.backoff.ms': { rule: long(0), defaultValue: '15000' },
  'log.cleaner.dedupe.buffer.size': { rule: long(1024), defaultValue: '134217728' },
  'log.retention.check.interval.ms': { rule: long(1), defaultValue: '300000' },
  'max.connections': { rule: int(1), defaultValue: '10000' },
  'num.partitions': { rule: int(1), defaultValue: '1' },
  'offset.metadata.max.bytes': { rule: int(0), defaultValue: '4096' },
  'offsets.commit.timeout.ms': { rule: int(1), defaultValue: '5000' },
  'offsets.retention.check.interval.ms': { rule: long(1), defaultValue: '600000' },
  'offsets.retention.minutes': { rule: int(1), defaultValue: '10080' },
  'offsets.topic.num.partitions': { rule: int(1), defaultValue: '3' },
  'offsets.topic.replication.factor': { rule: int(1), defaultValue: '3' },
  'offsets.topic.segment.bytes': { rule: int(MIN_SEGMENT_BYTES), defaultValue: '104857600' },
  'producer.id.expiration.ms': { rule: int(1), defaultValue: '86400000' },
  'replica.lag.time.max.ms': { rule: long(1), defaultValue: '30000' },
  'socket.request.max.bytes': { rule: int(1, MAX_REQUEST_BYTES), defaultValue: '104857600' },
  'transaction.abort.timed.out.transaction.cleanup.interval.ms': { rule: int(1), defaultValue: '10000' },
  'transaction.max.timeout.ms': { rule: int(1), defaultValue: '900000' },
  'transaction.remove.expired.transaction.cleanup.interval.ms': { rule: int(1), defaultValue: '3600000' },
  'transaction.state.log.min.isr': { rule: int(1), defaultValue: '1' },
  'transaction.state.log.num.partitions': { rule: int(1), defaultValue: '3' },
  'transaction.state.log.replication.factor': { rule: int(1), defaultValue: '3' },
  'transaction.state.log.segment.bytes': { rule: int(MIN_SEGMENT_BYTES), defaultValue: '104857600' },
  'transactional.id.expiration.ms': { rule: int(1), defaultValue: '604800000' },
} satisfies Record<string, ConfigDefinition>;

type OwnName = keyof typeof OWN_DEFINITIONS;

const UNIT_MS: Record<string, bigint> = { minutes: 60_000n, hours: 3_600_000n };

/** The broker's own settings, and those that stand for a topic setting's default. */
export const brokerDefinitions: ReadonlyMap<string, ConfigDefinition> = new Map([
  ...Object.entries(OWN_DEFINITIONS),
  ...[...topicDefinitions.values()].flatMap((definition) =>
    (definition.synonyms ?? []).map((name): [string, ConfigDefinition] => {
      const defaultValue =
        unitOf(name) === 1n ? definition.defaultValue : BigInt(definition.defaultValue) / unitOf(name);
      return [name, { ...definition, defaultValue: String(defaultValue) }];
    }),
  ),
]);

/** Checks one setting, and returns its value as Kafka would print it. */
export function normalizeBrokerSetting(name: string, value: string): string {
  const definition = brokerDefinitions.get(name);
  if (definition) return normalizeValue(name, definition.rule, value);
  const synonym = topicDefinitions.get(name)?.synonyms?.[0];
  const hint = synonym ? ` It is a topic's setting; the default for all topics is ${synonym}.` : '';
  throw new Refusal(ErrorCode.INVALID_CONFIG, `Cordwood has no broker setting named ${name}.${hint}`, name);
}

/** What every broker of the cluster was started with. */
export class BrokerSettings {
  readonly given: ReadonlyMap<string, string>;

  constructor(given: Readonly<Record<string, string>>) {
    this.given = new Map(
      Object.entries(given).map(([name, value]) => [name, normalizeBrokerSetting(name, value)]),
    );
  }

  number(name: OwnName): number {
    return Number(this.given.get(name) ?? OWN_DEFINITIONS[name].defaultValue);
  }

  /** Unless it was set, it shrinks to fit the cluster. */
  defaultReplicationFactor(brokerCount: number): number {
    const factor = this.number('default.replication.factor');
    return this.given.has('default.replication.factor') ? factor : Math.min(factor, brokerCount);
  }

  flag(name: OwnName): boolean {
    return (this.given.get(name) ?? OWN_DEFINITIONS[name].defaultValue) === 'true';
  }

  /** The broker setting that gives a topic setting its default, if one was given, in the topic's unit. */
  topicDefault({ synonyms = [] }: TopicDefinition): { name: string; value: string } | null {
    for (const name of synonyms) {
      const value = this.given.get(name);
      if (value === undefined) continue;
      const isPlain = unitOf(name) === 1n || value.startsWith('-');
      return { name, value: isPlain ? value : String(BigInt(value) * unitOf(name)) };
    }
    return null;
  }
}

function unitOf(name: string): bigint {
  return UNIT_MS[name.slice(name.lastIndexOf('.') + 1)] ?? 1n;
}
