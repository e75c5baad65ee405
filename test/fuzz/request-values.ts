/** Fills a request's fields by their names: mostly as a client would, so that the absurd ones get far. */
import { brokerDefinitions } from '../../src/main/controller/config/broker-settings.ts';
import { topicDefinitions } from '../../src/main/controller/config/topic-definitions.ts';
import type { MessageCodec } from '../../src/main/protocol/api-codec.ts';
import { ErrorCode } from '../../src/main/protocol/error-code.ts';
import { ConsumerProtocolAssignmentCodec } from '../../src/main/protocol/generated/consumer-protocol-assignment.ts';
import { ConsumerProtocolSubscriptionCodec } from '../../src/main/protocol/generated/consumer-protocol-subscription.ts';
import { ZERO_UUID } from '../../src/main/protocol/uuid.ts';
import { Writer } from '../../src/main/protocol/writer.ts';
import type { Random } from '../simulation/random.ts';
import { mutateBatch, soundBatch } from './batches.ts';
import { edgeInteger, mutateBytes, oddString } from './mutate.ts';

const TOPICS = ['t', 't', 't', 't', 't', 'u', 'new', '__consumer_offsets', '__transaction_state'];
const GROUP_SETTINGS = ['consumer.session.timeout.ms', 'consumer.heartbeat.interval.ms'];
/** Without `max.connections`, which would rightly shut the fuzzer out. */
const BROKER_SETTINGS = [...brokerDefinitions].flatMap(([name, { isDynamic }]) =>
  isDynamic && name !== 'max.connections' ? name : [],
);
const SETTING_VALUES = ['0', '1', '-1', '1024', '60000', '0.5', 'true', 'compact', 'lz4', 'LogAppendTime'];
const RESOURCE = { topic: 2, broker: 4, group: 32 };
const LEARNT = ['memberId', 'memberEpoch', 'generationId', 'producerId', 'producerEpoch'];

/** One client. It remembers the ids and epochs that replies gave it. */
export class Actor {
  private readonly known: Record<string, unknown> = {};
  private resourceType = RESOURCE.topic;
  private absurdity = 0;
  private sequence = 0;

  constructor(
    private readonly random: Random,
    private readonly index: number,
    private readonly topicId: (name: string) => string | undefined,
  ) {}

  request(shape: object) {
    this.absurdity = this.random.pick([0, 0, 0.05, 0.15, 0.4]);
    this.resourceType = this.random.pick([RESOURCE.topic, RESOURCE.topic, RESOURCE.broker, RESOURCE.group]);
    return this.fill(shape, '', '') as object;
  }

  learn(reply: object) {
    const fields = reply as Record<string, unknown>;
    if (fields.errorCode === ErrorCode.UNKNOWN_MEMBER_ID) this.known.memberId = '';
    if (fields.errorCode !== ErrorCode.NONE && fields.errorCode !== ErrorCode.MEMBER_ID_REQUIRED) return;
    for (const name of LEARNT) if (name in fields) this.known[name] = fields[name];
    if ('producerEpoch' in fields) this.sequence = 0;
  }

  private fill(shape: unknown, name: string, parent: string): unknown {
    const { random } = this;
    const isAbsurd = random.chance(this.absurdity);
    if (Array.isArray(shape)) {
      if (isAbsurd && random.chance(0.3)) return null;
      const mayBeEmpty = /^(configs|topicPartitions|assignments)$|Filters?$/.test(name);
      const length = isAbsurd ? random.pick([0, 2, 3, 12]) : mayBeEmpty ? random.between(0, 1) : 1;
      return Array.from({ length }, () => this.fill(shape[0], name, parent));
    }
    if (typeof shape === 'object' && shape !== null && !Buffer.isBuffer(shape)) {
      return Object.fromEntries(
        Object.entries(shape).map(([key, each]) => [key, this.fill(each, key, name)]),
      );
    }
    if (typeof shape === 'boolean') return random.chance(name === 'validateOnly' ? 0.1 : 0.5);
    if (/(topic|Directory)Id$/.test(name)) {
      return isAbsurd ? 'B'.repeat(21) + 'A' : (this.topicId(random.pick(TOPICS)!) ?? ZERO_UUID);
    }
    if (Buffer.isBuffer(shape) || name === 'records') return this.bytes(name, isAbsurd);
    if (typeof shape === 'bigint') {
      return isAbsurd ? BigInt.asIntN(64, edgeInteger(random)) : BigInt(this.integer(name));
    }
    if (typeof shape === 'number') {
      return isAbsurd ? Number(BigInt.asIntN(32, edgeInteger(random))) : this.integer(name);
    }
    if (isAbsurd) return random.chance(0.2) ? null : oddString(random);
    return this.text(name, parent);
  }

  private integer(name: string) {
    const { random, known } = this;
    const learnt = (key: string, first: number) =>
      random.chance(0.85) ? Number(known[key] ?? first) : first;
    if (/producerId/i.test(name)) return learnt('producerId', -1);
    if (/producerEpoch/i.test(name)) return learnt('producerEpoch', -1);
    if (name === 'memberEpoch') return learnt('memberEpoch', 0);
    if (name.startsWith('generationId')) return learnt('generationId', learnt('memberEpoch', -1));
    if (name.startsWith('resourceType')) return this.resourceType;
    if (/^session(Id|Epoch)$/.test(name)) return 0;
    if (/timeoutMs/i.test(name)) return random.pick([10_000, 30_000]);
    if (name.endsWith('axBytes')) return 1 << 20;
    if (/^(replicaId|currentLeaderEpoch|lastFetchedEpoch)$/.test(name)) return -1;
    if (/^(acks|numPartitions|replicationFactor)$/.test(name)) return random.pick([-1, 1]);
    if (name === 'timestamp') return random.pick([-1, -2, -3, -4, 1_700_000_000_500]);
    return random.pick(name === 'count' ? [3, 5] : [0, 0, 0, 1, 2]);
  }

  private text(name: string, parent: string) {
    const { random, index, resourceType } = this;
    const group = `g${index % 2}`;
    if (/transactionalIds?$/i.test(name)) return random.chance(0.95) ? `x${index}` : null;
    if (/^(groupIds?|groups|groupsNames|key|coordinatorKeys)$/.test(name)) return group;
    if (name === 'memberId') {
      return random.chance(0.8) ? (this.known.memberId ?? '') : random.pick(['', `m${index}`]);
    }
    if (/instanceId$/i.test(name)) return random.chance(0.2) ? `i${index}` : null;
    if (name === 'protocolType') return 'consumer';
    if (name === 'protocolName' || parent === 'protocols') return 'range';
    if (name === 'serverAssignor') return random.pick([null, 'range', 'uniform']);
    if (/Regex$|Pattern$/.test(name)) return random.pick([null, null, '.*', '(t|u)+']);
    if (/Filters?$/.test(name)) return random.pick(['Stable', 'classic', 'Ongoing']);
    if (name === 'value') return random.chance(0.5) ? random.pick(SETTING_VALUES) : oddString(random);
    if (parent === 'configs' || name === 'configurationKeys') {
      if (resourceType === RESOURCE.topic) return random.pick([...topicDefinitions.keys()]);
      return random.pick(resourceType === RESOURCE.broker ? BROKER_SETTINGS : GROUP_SETTINGS);
    }
    if (name === 'resourceName' && resourceType !== RESOURCE.topic) {
      return resourceType === RESOURCE.broker ? random.pick(['', '0']) : group;
    }
    return random.pick(TOPICS);
  }

  private bytes(name: string, isAbsurd: boolean) {
    const { random, known } = this;
    if (name === 'records') {
      const hasId = known.producerId !== undefined && random.chance(0.6);
      const producer = {
        id: known.producerId as bigint,
        epoch: known.producerEpoch as number,
        baseSequence: random.chance(0.8) ? this.sequence : 0,
      };
      const batch = soundBatch(random, hasId ? { producer, transactional: random.chance(0.6) } : {});
      if (hasId) this.sequence = producer.baseSequence + batch.readInt32BE(57);
      return isAbsurd || random.chance(0.3) ? mutateBatch(random, batch) : batch;
    }
    const bytes =
      name === 'metadata'
        ? versioned(ConsumerProtocolSubscriptionCodec, random.between(0, 3), { topics: ['t'] })
        : versioned(ConsumerProtocolAssignmentCodec, 0, {
            assignedPartitions: [{ topic: 't', partitions: [0] }],
          });
    return isAbsurd ? mutateBytes(random, bytes) : bytes;
  }
}

function versioned<Message>(
  codec: MessageCodec<Message>,
  version: number,
  message: Parameters<MessageCodec<Message>['write']>[2],
) {
  const writer = new Writer();
  writer.int16(version);
  codec.write(writer, version, message);
  return Buffer.concat(writer.finish());
}
