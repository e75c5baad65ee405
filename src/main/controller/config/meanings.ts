/** What each setting is for, in a line: for the app, the manual and DescribeConfigs. */
import type { ConfigResource } from '../../../shared/api/configs.ts';
import { brokerDefinitions, type OwnName } from './broker-settings.ts';
import type { TopicConfigName } from './topic-definitions.ts';

// prettier-ignore
const TOPIC: Record<TopicConfigName, string> = {
  'cleanup.policy': 'Whether old segments are deleted, compacted to the last value of each key, or both.',
  'compression.gzip.level': 'How hard the broker works when it compresses with gzip.',
  'compression.lz4.level': 'How hard the broker works when it compresses with LZ4.',
  'compression.type': 'The codec of stored batches. With "producer", each stays as it came.',
  'compression.zstd.level': 'How hard the broker works when it compresses with zstd.',
  'delete.retention.ms': 'How long compaction keeps a tombstone, so that slow consumers still see it.',
  'errors.deadletterqueue.group.enable': 'Whether share groups may send undeliverable records here.',
  'file.delete.delay.ms': "How long a deleted segment's files stay on disk.",
  'flush.messages': 'After this many records, a write waits until the log is on the device.',
  'flush.ms': 'The longest that a record waits before it is forced to the device.',
  'follower.replication.throttled.replicas': 'The replicas that copy at a limited rate.',
  'index.interval.bytes': 'How many bytes of log lie between two entries of the offset index.',
  'leader.replication.throttled.replicas': 'The replicas that serve their followers at a limited rate.',
  'local.retention.bytes': 'With tiered storage, how much of a partition stays on the broker.',
  'local.retention.ms': 'With tiered storage, how long a segment stays on the broker.',
  'max.compaction.lag.ms': 'The longest that a record waits before its log is due for compaction.',
  'max.decompressed.message.bytes': 'The largest that a record may be once it is decompressed.',
  'max.message.bytes': 'The largest batch that a producer may send, after compression.',
  'message.timestamp.after.max.ms': "How far a record's timestamp may be ahead of the broker's clock.",
  'message.timestamp.before.max.ms': "How far a record's timestamp may be behind the broker's clock.",
  'message.timestamp.type': "Whether records keep the producer's time or get the broker's.",
  'min.cleanable.dirty.ratio': 'The share of a log that must be new before it is compacted again.',
  'min.compaction.lag.ms': 'How long a new record is safe from compaction.',
  'min.insync.replicas': 'With fewer replicas in sync, acks=all is refused and consumers see nothing new.',
  'preallocate': "Whether a new segment's file takes its full size at once.",
  'remote.copy.lag.bytes': 'With tiered storage, how much newer data a segment waits for before its upload.',
  'remote.copy.lag.ms': 'With tiered storage, how long a segment waits before its upload.',
  'remote.log.copy.disable': 'With tiered storage, whether uploads are paused.',
  'remote.log.delete.on.disable': 'Whether turning tiered storage off deletes what was uploaded.',
  'remote.storage.enable': 'Whether old segments move to tiered storage. Only false is accepted.',
  'retention.bytes': 'The size of a partition beyond which its oldest segments go. -1 is no limit.',
  'retention.ms': 'How long a segment is kept after its newest record. -1 is for ever.',
  'segment.bytes': 'The size at which a segment is closed and the next begins.',
  'segment.index.bytes': "The size of a segment's index at which the segment is closed.",
  'segment.jitter.ms': 'Up to this much is taken off segment.ms, so that logs do not all roll together.',
  'segment.ms': 'The age at which a segment is closed, even if it is not full.',
  'unclean.leader.election.enable': 'Whether a replica that is out of sync may lead, losing what it lacks.',
};

// prettier-ignore
const BROKER: Record<OwnName, string> & Record<string, string> = {
  'auto.create.topics.enable': 'Whether asking for an unknown topic creates it.',
  'auto.leader.rebalance.enable': 'Whether partitions go back to their preferred leaders by themselves.',
  'background.threads': "Kafka's threads for housekeeping.",
  'default.replication.factor': 'The replicas of a topic that asks for no number. Unless set, at most one for each broker.',
  'delete.topic.enable': 'Whether topics may be deleted.',
  'fetch.max.bytes': 'The most that one fetch returns, unless its first batch is larger.',
  'follower.replication.throttled.rate': 'The bytes a second that throttled followers may copy.',
  'group.consumer.heartbeat.interval.ms': 'How often members send heartbeats under the consumer protocol.',
  'group.consumer.max.heartbeat.interval.ms': 'The longest heartbeat interval that a group may be given.',
  'group.consumer.max.session.timeout.ms': 'The longest session timeout that a group may be given.',
  'group.consumer.max.size': 'The most members in a group that uses the consumer protocol.',
  'group.consumer.min.heartbeat.interval.ms': 'The shortest heartbeat interval that a group may be given.',
  'group.consumer.min.session.timeout.ms': 'The shortest session timeout that a group may be given.',
  'group.consumer.session.timeout.ms': 'How long a silent member keeps its partitions under the consumer protocol.',
  'group.initial.rebalance.delay.ms': 'How long an empty classic group waits for more members before it assigns.',
  'group.max.session.timeout.ms': 'The longest session timeout that a classic member may ask for.',
  'group.max.size': 'The most members in a classic group.',
  'group.min.session.timeout.ms': 'The shortest session timeout that a classic member may ask for.',
  'leader.imbalance.check.interval.seconds': 'How often partitions are given back to their preferred leaders.',
  'leader.replication.throttled.rate': 'The bytes a second that throttled leaders may send to followers.',
  'log.cleaner.backoff.ms': 'How long compaction rests when no log needs it.',
  'log.cleaner.dedupe.buffer.size': "The memory for compaction's map of keys.",
  'log.cleaner.io.buffer.load.factor': "How full Kafka lets compaction's map of keys become.",
  'log.cleaner.io.buffer.size': "The memory for Kafka's reads and writes during compaction.",
  'log.cleaner.io.max.bytes.per.second': 'The rate to which compaction is held.',
  'log.cleaner.threads': "Kafka's threads for compaction.",
  'log.retention.check.interval.ms': 'How often logs are checked for segments that retention should delete.',
  'max.connection.creation.rate': 'The most new connections that a broker takes in a second.',
  'max.connections': 'The most connections that a broker holds. Any further one is closed at once.',
  'max.connections.per.ip': 'The most connections from one address.',
  'num.io.threads': "Kafka's threads for answering requests.",
  'num.network.threads': "Kafka's threads for sockets.",
  'num.partitions': 'The partitions of a topic that asks for no number.',
  'num.recovery.threads.per.data.dir': "Kafka's threads for recovering logs.",
  'num.replica.fetchers': "Kafka's threads for copying from each other broker.",
  'offset.metadata.max.bytes': 'The longest note that may be committed with an offset.',
  'offsets.commit.timeout.ms': 'How long a commit waits for the in-sync replicas to copy it.',
  'offsets.retention.check.interval.ms': 'How often committed offsets are checked for expiry.',
  'offsets.retention.minutes': 'How long committed offsets outlive their last use.',
  'offsets.topic.num.partitions': 'The partitions with which __consumer_offsets is created.',
  'offsets.topic.replication.factor': 'The replicas with which __consumer_offsets is created.',
  'offsets.topic.segment.bytes': 'The segment size with which __consumer_offsets is created.',
  'producer.id.expiration.ms': "How long a partition remembers an idle producer's sequence numbers.",
  'replica.alter.log.dirs.io.max.bytes.per.second': "The rate at which replicas move between a broker's disks.",
  'replica.lag.time.max.ms': 'How long a follower may stay behind before it no longer counts as in sync.',
  'socket.request.max.bytes': 'The largest request. A larger one closes its connection.',
  'transaction.abort.timed.out.transaction.cleanup.interval.ms': 'How often transactions are checked for having timed out.',
  'transaction.max.timeout.ms': 'The longest transaction timeout that a producer may ask for.',
  'transaction.remove.expired.transaction.cleanup.interval.ms': 'How often transactional ids are checked for expiry.',
  'transaction.state.log.min.isr': 'The min.insync.replicas with which __transaction_state is created.',
  'transaction.state.log.num.partitions': 'The partitions with which __transaction_state is created.',
  'transaction.state.log.replication.factor': 'The replicas with which __transaction_state is created.',
  'transaction.state.log.segment.bytes': 'The segment size with which __transaction_state is created.',
  'transactional.id.expiration.ms': 'How long an idle transactional id is remembered.',
};

const GROUP: Record<string, string> = {
  'consumer.assignment.interval.ms': 'The shortest time between two assignments.',
  'consumer.heartbeat.interval.ms': BROKER['group.consumer.heartbeat.interval.ms'],
  'consumer.session.timeout.ms': BROKER['group.consumer.session.timeout.ms'],
};

export function meaningOf(type: ConfigResource['type'], name: string): string {
  if (type === 'group') {
    return (
      GROUP[name] ??
      `For ${name.startsWith('streams.') ? 'streams' : 'share'} groups, which Cordwood does not have.`
    );
  }
  const topicName = type === 'topic' ? name : brokerDefinitions.get(name)?.topicName;
  return topicName === undefined ? (BROKER[name] ?? '') : TOPIC[topicName as TopicConfigName];
}
