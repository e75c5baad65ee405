import { MIN_SEGMENT_BYTES } from '../../../shared/limits.ts';
import { MAX_INT64 } from '../../../shared/offsets.ts';
import { boolean, type ConfigDefinition, int, listOf, long, narrowed, oneOf, ratio } from './definition.ts';

export interface TopicDefinition extends ConfigDefinition {
  /** The broker settings that give it a default, strongest first. `.minutes` and `.hours` are converted. */
  synonyms?: string[];
}

const NEVER = String(MAX_INT64);
const WEEK_MS = '604800000';
const ignored = true;
const REPLICAS = '"*" or a list of partition:broker pairs';
const cleanupPolicy = {
  ...listOf(/^(compact|delete)$/, 'delete, compact or both'),
  choices: ['delete', 'compact', 'compact,delete'],
};
const gzipLevel = narrowed(int(-1, 9), 'a whole number from 1 to 9, or -1', (level) => level !== '0');
const throttledReplicas: TopicDefinition = {
  rule: narrowed(listOf(/^(\*|\d+:\d+)$/, REPLICAS), REPLICAS, (list) => list === '*' || !list.includes('*')),
  defaultValue: '',
  ignored,
};

/** Every topic setting of Kafka 4.4, with its default. Only the minimum of `segment.bytes` differs. */
// prettier-ignore
export const TOPIC_DEFINITIONS = {
  'cleanup.policy': { rule: cleanupPolicy, defaultValue: 'delete', synonyms: ['log.cleanup.policy'] },
  'compression.gzip.level': { rule: gzipLevel, defaultValue: '-1', synonyms: ['compression.gzip.level'], ignored },
  'compression.lz4.level': { rule: int(1, 17), defaultValue: '9', synonyms: ['compression.lz4.level'], ignored },
  'compression.type': { rule: oneOf('uncompressed', 'zstd', 'lz4', 'snappy', 'gzip', 'producer'), defaultValue: 'producer', synonyms: ['compression.type'] },
  'compression.zstd.level': { rule: int(-131072, 22), defaultValue: '3', synonyms: ['compression.zstd.level'], ignored },
  'delete.retention.ms': { rule: long(0), defaultValue: '86400000', synonyms: ['log.cleaner.delete.retention.ms'] },
  'errors.deadletterqueue.group.enable': { rule: boolean, defaultValue: 'false', ignored },
  'file.delete.delay.ms': { rule: long(0), defaultValue: '60000', synonyms: ['log.segment.delete.delay.ms'], ignored },
  'flush.messages': { rule: long(1), defaultValue: NEVER, synonyms: ['log.flush.interval.messages'] },
  'flush.ms': { rule: long(0), defaultValue: NEVER, synonyms: ['log.flush.interval.ms'] },
  'follower.replication.throttled.replicas': throttledReplicas,
  'index.interval.bytes': { rule: int(0), defaultValue: '4096', synonyms: ['log.index.interval.bytes'] },
  'leader.replication.throttled.replicas': throttledReplicas,
  'local.retention.bytes': { rule: long(-2), defaultValue: '-2', synonyms: ['log.local.retention.bytes'], ignored },
  'local.retention.ms': { rule: long(-2), defaultValue: '-2', synonyms: ['log.local.retention.ms'], ignored },
  'max.compaction.lag.ms': { rule: long(1), defaultValue: NEVER, synonyms: ['log.cleaner.max.compaction.lag.ms'] },
  'max.decompressed.message.bytes': { rule: int(1, 2147483639), defaultValue: '2147483639', synonyms: ['max.decompressed.message.bytes'], ignored },
  'max.message.bytes': { rule: int(0), defaultValue: '1048588', synonyms: ['message.max.bytes'] },
  'message.timestamp.after.max.ms': { rule: long(0), defaultValue: '3600000', synonyms: ['log.message.timestamp.after.max.ms'] },
  'message.timestamp.before.max.ms': { rule: long(0), defaultValue: NEVER, synonyms: ['log.message.timestamp.before.max.ms'] },
  'message.timestamp.type': { rule: oneOf('CreateTime', 'LogAppendTime'), defaultValue: 'CreateTime', synonyms: ['log.message.timestamp.type'] },
  'min.cleanable.dirty.ratio': { rule: ratio, defaultValue: '0.5', synonyms: ['log.cleaner.min.cleanable.ratio'] },
  'min.compaction.lag.ms': { rule: long(0), defaultValue: '0', synonyms: ['log.cleaner.min.compaction.lag.ms'] },
  'min.insync.replicas': { rule: int(1), defaultValue: '1', synonyms: ['min.insync.replicas'] },
  'preallocate': { rule: boolean, defaultValue: 'false', synonyms: ['log.preallocate'], ignored },
  'remote.copy.lag.bytes': { rule: long(-1), defaultValue: '-1', synonyms: ['log.remote.copy.lag.bytes'], ignored },
  'remote.copy.lag.ms': { rule: long(-1), defaultValue: '0', synonyms: ['log.remote.copy.lag.ms'], ignored },
  'remote.log.copy.disable': { rule: boolean, defaultValue: 'false', ignored },
  'remote.log.delete.on.disable': { rule: boolean, defaultValue: 'false', ignored },
  'remote.storage.enable': { rule: boolean, defaultValue: 'false', ignored },
  'retention.bytes': { rule: long(), defaultValue: '-1', synonyms: ['log.retention.bytes'] },
  'retention.ms': { rule: long(-1), defaultValue: WEEK_MS, synonyms: ['log.retention.ms', 'log.retention.minutes', 'log.retention.hours'] },
  'segment.bytes': { rule: int(MIN_SEGMENT_BYTES), defaultValue: '1073741824', synonyms: ['log.segment.bytes'] },
  'segment.index.bytes': { rule: int(4), defaultValue: '10485760', synonyms: ['log.index.size.max.bytes'] },
  'segment.jitter.ms': { rule: long(0), defaultValue: '0', synonyms: ['log.roll.jitter.ms', 'log.roll.jitter.hours'] },
  'segment.ms': { rule: long(1), defaultValue: WEEK_MS, synonyms: ['log.roll.ms', 'log.roll.hours'] },
  'unclean.leader.election.enable': { rule: boolean, defaultValue: 'false', synonyms: ['unclean.leader.election.enable'] },
} satisfies Record<string, TopicDefinition>;

export type TopicConfigName = keyof typeof TOPIC_DEFINITIONS;

export const topicDefinitions: ReadonlyMap<string, TopicDefinition> = new Map(
  Object.entries(TOPIC_DEFINITIONS),
);
