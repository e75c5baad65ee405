/** Which settings the target gets: for good, and while the copy runs. */
import type { ConfigEntry } from '../../../shared/api/configs.ts';
import type { CopyDirection } from '../../../shared/api/copy.ts';
import { CordwoodError } from '../../../shared/errors.ts';
import { MAX_INT64 } from '../../../shared/offsets.ts';
import { countOf } from '../../../shared/text.ts';
import { unitOf } from '../../controller/config/broker-definitions.ts';
import {
  type TopicConfigName,
  type TopicDefinition,
  TOPIC_DEFINITIONS,
  topicDefinitions,
} from '../../controller/config/topic-definitions.ts';
import type { TopicEntry } from './journal.ts';
import type { Survey } from './survey.ts';

/** Since Kafka 4.0. */
const KAFKA_MIN_SEGMENT_BYTES = 1024 * 1024;
const HOUR_MS = 3_600_000n;
/** A record that would expire within this time counts as expiring at once. */
const SOON_MS = 24n * HOUR_MS;
const NO_LIMIT = '-1';

export type ConfigPlan = Pick<TopicEntry, 'configs' | 'heldConfigs' | 'changes' | 'warnings'>;
/** What holds for the target, whether by its own setting or by its brokers'. */
export type Settings = (name: TopicConfigName) => string;

export interface Situation {
  direction: CopyDirection;
  target: string;
  settings: Settings;
  survey: Survey;
  nowMs: bigint;
}

/** The source topic's own settings, but for those that cannot hold in the target. */
export function carryConfigs(
  entries: readonly ConfigEntry[],
  direction: CopyDirection,
  replicationFactor: number,
): ConfigPlan {
  const plan: ConfigPlan = { configs: {}, heldConfigs: {}, changes: [], warnings: [] };
  for (const { name, value, isOwn } of entries) {
    if (!isOwn || value === null) continue;
    const obstacle = obstacleTo(name, value, direction, replicationFactor);
    if (obstacle === null) plan.configs[name] = value;
    else plan.changes.push(`${name}=${value} is left out: ${obstacle}.`);
  }
  return plan;
}

function obstacleTo(name: string, value: string, direction: CopyDirection, replicas: number): string | null {
  if (name.endsWith('.throttled.replicas')) return "it names the source's brokers";
  if (/^(remote|local)\./.test(name)) return "it belongs to the source's tiered storage";
  if (name === 'min.insync.replicas' && Number(value) > replicas) {
    return `the target has ${countOf(replicas, 'replica')}`;
  }
  if (direction === 'push') {
    const isSmall = name === 'segment.bytes' && Number(value) < KAFKA_MIN_SEGMENT_BYTES;
    return isSmall ? `Kafka's minimum is ${KAFKA_MIN_SEGMENT_BYTES}` : null;
  }
  const rule = topicDefinitions.get(name)?.rule;
  if (!rule) return 'Cordwood has no such setting';
  return rule.normalize(value) === null ? `here it must be ${rule.expected}` : null;
}

/** `inherited` are a broker's settings, or none where they may not be read: Kafka's defaults stand in then. */
export function settingsOf(own: Record<string, string>, inherited: readonly ConfigEntry[]): Settings {
  const values = new Map(inherited.map(({ name, value }) => [name, value]));
  return (name) => {
    const { synonyms = [], defaultValue }: TopicDefinition = TOPIC_DEFINITIONS[name];
    const given = own[name] ?? values.get(name);
    if (typeof given === 'string') return given;
    for (const synonym of synonyms) {
      const value = values.get(synonym);
      const unit = unitOf(synonym);
      if (typeof value === 'string') return unit === 1n ? value : String(BigInt(value) * unit);
    }
    return defaultValue ?? '';
  };
}

export function maxBatchBytesOf(settings: Settings): number {
  return Math.min(Number(settings('max.message.bytes')), Number(settings('segment.bytes')));
}

/**
 * Makes a new topic take the records as they are, and keep them until they have been counted. Only what the
 * records call for is held, because putting it back takes a permission that creating and writing do not.
 */
export function fitNewTopic(plan: ConfigPlan, situation: Situation): void {
  const { settings, survey, target } = situation;
  if (survey.codecs.size === 0) return;
  const { heldConfigs: held } = plan;
  for (const name of tooSmall(situation)) {
    plan.changes.push(
      `${name} is raised from ${settings(name)} to ${survey.largestBytes}, for the largest record.`,
    );
    plan.configs[name] = String(survey.largestBytes);
  }
  if (settings('message.timestamp.type') === 'LogAppendTime') held['message.timestamp.type'] = 'CreateTime';
  for (const name of brokenTimeBounds(situation)) held[name] = String(MAX_INT64);
  if (recompresses(situation)) held['compression.type'] = 'producer';
  for (const name of foreseeRetention(plan, situation)) held[name] = NO_LIMIT;
  if (isCompacted(settings)) {
    Object.assign(held, {
      'cleanup.policy': 'delete',
      'retention.ms': NO_LIMIT,
      'retention.bytes': NO_LIMIT,
    });
    if (survey.keyless > 0) {
      plan.warnings.push(
        `${target} is compacted, and will drop ${countOf(survey.keyless, 'record')} with no key.`,
      );
    }
  }
}

/** A topic that is there has its users, so what it would refuse or rewrite is refused instead. */
export function fitExistingTopic(plan: ConfigPlan, situation: Situation): void {
  const { settings, survey, target } = situation;
  if (survey.codecs.size === 0) return;
  const refuse = (name: TopicConfigName, why: string): never => {
    const advice = 'Change that, or copy under another name.';
    throw new CordwoodError('refused', `${target} has ${name}=${settings(name)}, ${why}. ${advice}`, 'as');
  };
  for (const name of tooSmall(situation)) refuse(name, `and a record takes ${survey.largestBytes} bytes`);
  if (settings('message.timestamp.type') === 'LogAppendTime') {
    refuse('message.timestamp.type', 'which would replace every timestamp');
  }
  for (const name of brokenTimeBounds(situation)) refuse(name, 'and some timestamps lie beyond it');
  if (isCompacted(settings)) {
    if (survey.keyless > 0) {
      refuse('cleanup.policy', `so it refuses ${countOf(survey.keyless, 'record')} with no key`);
    }
    plan.warnings.push(`${target} is compacted, and may drop records before they have been counted.`);
  }
  if (recompresses(situation)) {
    plan.warnings.push(`${target} stores records as ${settings('compression.type')}.`);
  }
  foreseeRetention(plan, situation);
}

/** Spares a local copy for its age, warns of the rest, and returns the limits that would take records. */
function foreseeRetention(plan: ConfigPlan, situation: Situation): TopicConfigName[] {
  const { direction, settings, survey, target, nowMs } = situation;
  if (!settings('cleanup.policy').includes('delete')) return [];
  const limits: TopicConfigName[] = [];
  const [ms, bytes] = [BigInt(settings('retention.ms')), Number(settings('retention.bytes'))];
  if (survey.times && ms >= 0n && survey.times.oldest + ms < nowMs + SOON_MS) {
    const fate = `retention.ms=${ms} ${direction === 'pull' ? 'would' : 'will'} delete the oldest records`;
    const when = survey.times.oldest + ms < nowMs ? 'at once' : 'within a day';
    if (direction === 'pull') {
      plan.changes.push(`retention.ms is set to -1: ${fate} ${when}.`);
      plan.configs['retention.ms'] = NO_LIMIT;
    } else {
      plan.warnings.push(`In ${target}, ${fate} ${when}, since they keep their timestamps.`);
      limits.push('retention.ms');
    }
  }
  if (bytes >= 0 && survey.partitionBytes > bytes) {
    plan.warnings.push(`In ${target}, retention.bytes=${bytes} is less than a partition's records take.`);
    limits.push('retention.bytes');
  }
  return limits;
}

function tooSmall({ settings, survey }: Situation): TopicConfigName[] {
  return (['max.message.bytes', 'segment.bytes'] as const).filter(
    (name) => Number(settings(name)) < survey.largestBytes,
  );
}

function brokenTimeBounds({ settings, survey: { times }, nowMs }: Situation): TopicConfigName[] {
  if (!times) return [];
  const distances = [
    // The records go on ageing while they are copied.
    ['message.timestamp.before.max.ms', nowMs - times.oldest + HOUR_MS],
    ['message.timestamp.after.max.ms', times.newest - nowMs],
  ] as const;
  return distances.flatMap(([name, distance]) => (distance > BigInt(settings(name)) ? name : []));
}

function recompresses({ settings, survey }: Situation): boolean {
  const codec = settings('compression.type').replace('uncompressed', 'none');
  return codec !== 'producer' && [...survey.codecs].some((other) => other !== codec);
}

function isCompacted(settings: Settings): boolean {
  return settings('cleanup.policy').includes('compact');
}
