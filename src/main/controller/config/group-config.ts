import type { BrokerSettings, OwnName } from './broker-settings.ts';
import {
  boolean,
  type ConfigDefinition,
  int,
  invalidConfig,
  listOf,
  matching,
  normalizeEach,
  oneOf,
  type Overrides,
  type ValueRule,
} from './definition.ts';

/** The timing of a group that uses the consumer protocol. Members of a classic group bring their own. */
export interface GroupConfig {
  sessionTimeoutMs: number;
  heartbeatIntervalMs: number;
}

interface GroupDefinition extends ConfigDefinition {
  /** The broker setting that gives it its default in Kafka. */
  synonym?: string;
}

const TIMINGS = ['heartbeat.interval.ms', 'session.timeout.ms'] as const;
type Timing = (typeof TIMINGS)[number];

function ignored(
  name: string,
  rule: ValueRule,
  defaultValue: string,
  synonym = `group.${name}`,
): [string, GroupDefinition] {
  return [name, { rule, defaultValue, synonym, ignored: true }];
}

function ignoredAlone(name: string, rule: ValueRule, defaultValue: string): [string, GroupDefinition] {
  return ignored(name, rule, defaultValue, name);
}

/** Every group setting of Kafka 4.4. Those that are ignored have the bounds of a broker with default settings. */
export const groupDefinitions: ReadonlyMap<string, GroupDefinition> = new Map([
  [
    'consumer.heartbeat.interval.ms',
    { rule: int(1), defaultValue: '5000', synonym: 'group.consumer.heartbeat.interval.ms' },
  ],
  [
    'consumer.session.timeout.ms',
    { rule: int(1), defaultValue: '45000', synonym: 'group.consumer.session.timeout.ms' },
  ],
  ...['consumer', 'share', 'streams'].map((kind) =>
    ignored(`${kind}.assignment.interval.ms`, int(0, 15_000), '1000'),
  ),
  ...['share', 'streams'].flatMap((kind) => [
    ignored(`${kind}.heartbeat.interval.ms`, int(5000, 15_000), '5000'),
    ignored(`${kind}.session.timeout.ms`, int(45_000, 60_000), '45000'),
  ]),
  ignoredAlone('errors.deadletterqueue.copy.record.enable', boolean, 'false'),
  ignoredAlone('errors.deadletterqueue.topic.name', matching(/^(?!__)[\w.-]{0,249}$/, "a topic's name"), ''),
  ignoredAlone(
    'share.auto.offset.reset',
    matching(/^(earliest|latest|by_duration:P[\dDTHMS.]+)$/, 'earliest, latest or by_duration:PT1H'),
    'latest',
  ),
  ignored('share.delivery.count.limit', int(2, 10), '5'),
  ignoredAlone('share.isolation.level', oneOf('read_committed', 'read_uncommitted'), 'read_uncommitted'),
  ignored('share.partition.max.record.locks', int(100, 4000), '2000'),
  ignored('share.record.lock.duration.ms', int(15_000, 60_000), '30000'),
  ignoredAlone('share.renew.acknowledge.enable', boolean, 'true'),
  ignored('streams.assignor.name', oneOf('sticky'), 'sticky', 'group.streams.assignors'),
  ignored('streams.initial.rebalance.delay.ms', int(0), '3000'),
  ignored('streams.num.standby.replicas', int(0, 2), '0'),
  ignored('streams.rack.aware.assignment.tags', listOf(/./, 'a list of tags'), ''),
]);

export function toGroupConfig(overrides: Overrides, settings: BrokerSettings): GroupConfig {
  const value = (timing: Timing): number =>
    Number(overrides[`consumer.${timing}`] ?? settings.number(`group.consumer.${timing}`));
  return {
    sessionTimeoutMs: value('session.timeout.ms'),
    heartbeatIntervalMs: value('heartbeat.interval.ms'),
  };
}

export function normalizeGroupOverrides(
  given: Iterable<{ name: string; value: string }>,
  settings: BrokerSettings,
): Overrides {
  const overrides = normalizeEach(given, groupDefinitions, 'group');
  const { sessionTimeoutMs, heartbeatIntervalMs } = toGroupConfig(overrides, settings);
  for (const timing of TIMINGS) {
    const name = `consumer.${timing}`;
    if (!(name in overrides)) continue;
    const value = Number(overrides[name]);
    const bounds: [OwnName, OwnName] = [`group.consumer.min.${timing}`, `group.consumer.max.${timing}`];
    const [min, max] = [settings.number(bounds[0]), settings.number(bounds[1])];
    if (value < min || value > max) {
      throw invalidConfig(name, `${name} must be from ${min} to ${max}, as ${bounds.join(' and ')} say.`);
    }
    if (heartbeatIntervalMs >= sessionTimeoutMs) {
      throw invalidConfig(
        name,
        `The session timeout (${sessionTimeoutMs} ms) must exceed the heartbeat interval (${heartbeatIntervalMs} ms).`,
      );
    }
  }
  return overrides;
}
