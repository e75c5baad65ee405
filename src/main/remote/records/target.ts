import { CordwoodError } from '../../../shared/errors.ts';
import { MAX_INT64 } from '../../../shared/offsets.ts';
import { isInternalTopic } from '../../../shared/topic-name.ts';
import type { WriteTarget } from '../../cluster/write-control.ts';
import { internalTopicRefusal } from '../../coordinator/internal-topics.ts';
import { COMPRESSIONS } from '../../format/record-batch.ts';
import { ErrorCode } from '../../protocol/error-code.ts';
import { askConfigs } from '../admin/config-requests.ts';
import type { KafkaClient } from '../client.ts';
import { requireSuccess } from '../reply-errors.ts';
import { partitionsOf } from './leaders.ts';

const UNLIMITED = String(MAX_INT64);
/** What stands in for a setting that is not told: Kafka's default sizes, and otherwise no limit. The broker still judges. */
const ASSUMED = {
  'max.message.bytes': '1048588',
  'segment.bytes': '1073741824',
  'compression.type': 'producer',
  'cleanup.policy': 'delete',
  'retention.ms': '-1',
  'message.timestamp.type': 'CreateTime',
  'message.timestamp.before.max.ms': UNLIMITED,
  'message.timestamp.after.max.ms': UNLIMITED,
  /** Both of the above, before Kafka 3.6. */
  'message.timestamp.difference.max.ms': UNLIMITED,
};

export function refuseInternal(topic: string): void {
  if (isInternalTopic(topic)) throw new CordwoodError('refused', internalTopicRefusal(topic).message);
}

export async function describeTarget(client: KafkaClient, topic: string): Promise<WriteTarget> {
  refuseInternal(topic);
  const partitions = await partitionsOf(client, topic, 0);
  const told = await readConfigs(client, topic);
  const setting = (name: keyof typeof ASSUMED): string => told.get(name) ?? ASSUMED[name];
  const timeLimit = (side: 'before' | 'after'): bigint =>
    BigInt(told.get(`message.timestamp.${side}.max.ms`) ?? setting('message.timestamp.difference.max.ms'));
  const maxMessageBytes = Number(setting('max.message.bytes'));
  const segmentBytes = Number(setting('segment.bytes'));
  const retentionMs = BigInt(setting('retention.ms'));
  const codec = setting('compression.type').replace('uncompressed', 'none');
  return {
    topic,
    partitionCount: partitions.length,
    offlinePartitions: partitions.flatMap(({ leaderId, partitionIndex }) =>
      leaderId < 0 ? partitionIndex : [],
    ),
    maxBatchBytes: Math.min(maxMessageBytes, segmentBytes),
    sizeSetting: segmentBytes < maxMessageBytes ? 'segment.bytes' : 'max.message.bytes',
    compression: COMPRESSIONS.find((known) => known === codec) ?? 'producer',
    isCompacted: setting('cleanup.policy').includes('compact'),
    retentionMs: setting('cleanup.policy').includes('delete') && retentionMs >= 0n ? retentionMs : null,
    logAppendTime: setting('message.timestamp.type') === 'LogAppendTime',
    timestampBeforeMaxMs: timeLimit('before'),
    timestampAfterMaxMs: timeLimit('after'),
  };
}

/** Empty without the permission, which a user who may write often lacks. */
async function readConfigs(client: KafkaClient, topic: string): Promise<Map<string, string | null>> {
  const [result] = await askConfigs(client, 'any', {
    resources: [{ type: 'topic', name: topic }],
    names: Object.keys(ASSUMED),
  });
  // A broker may not have heard of a new topic yet.
  const untold: number[] = [ErrorCode.TOPIC_AUTHORIZATION_FAILED, ErrorCode.UNKNOWN_TOPIC_OR_PARTITION];
  if (!result || untold.includes(result.errorCode)) return new Map();
  requireSuccess(result, { operation: 'DescribeConfigs', resource: 'topic', name: topic });
  return new Map(result.configs.map(({ name, value }) => [name, value]));
}
