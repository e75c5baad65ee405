import { type Batch, isControl } from '../../../../src/main/format/record-batch.ts';
import { readRecords } from '../../../../src/main/format/records.ts';
import type { MessageCodec } from '../../../../src/main/protocol/api-codec.ts';
import { ConsumerGroupCurrentMemberAssignmentKeyCodec } from '../../../../src/main/protocol/generated/consumer-group-current-member-assignment-key.ts';
import { ConsumerGroupCurrentMemberAssignmentValueCodec } from '../../../../src/main/protocol/generated/consumer-group-current-member-assignment-value.ts';
import { ConsumerGroupMemberMetadataKeyCodec } from '../../../../src/main/protocol/generated/consumer-group-member-metadata-key.ts';
import { ConsumerGroupMemberMetadataValueCodec } from '../../../../src/main/protocol/generated/consumer-group-member-metadata-value.ts';
import { ConsumerGroupMetadataKeyCodec } from '../../../../src/main/protocol/generated/consumer-group-metadata-key.ts';
import { ConsumerGroupMetadataValueCodec } from '../../../../src/main/protocol/generated/consumer-group-metadata-value.ts';
import { ConsumerGroupTargetAssignmentMemberKeyCodec } from '../../../../src/main/protocol/generated/consumer-group-target-assignment-member-key.ts';
import { ConsumerGroupTargetAssignmentMemberValueCodec } from '../../../../src/main/protocol/generated/consumer-group-target-assignment-member-value.ts';
import { ConsumerGroupTargetAssignmentMetadataKeyCodec } from '../../../../src/main/protocol/generated/consumer-group-target-assignment-metadata-key.ts';
import { ConsumerGroupTargetAssignmentMetadataValueCodec } from '../../../../src/main/protocol/generated/consumer-group-target-assignment-metadata-value.ts';
import { GroupMetadataKeyCodec } from '../../../../src/main/protocol/generated/group-metadata-key.ts';
import { GroupMetadataValueCodec } from '../../../../src/main/protocol/generated/group-metadata-value.ts';
import { OffsetCommitKeyCodec } from '../../../../src/main/protocol/generated/offset-commit-key.ts';
import { OffsetCommitValueCodec } from '../../../../src/main/protocol/generated/offset-commit-value.ts';
import { TransactionLogKeyCodec } from '../../../../src/main/protocol/generated/transaction-log-key.ts';
import { TransactionLogValueCodec } from '../../../../src/main/protocol/generated/transaction-log-value.ts';
import { Reader } from '../../../../src/main/protocol/reader.ts';
import { OFFSETS_TOPIC, TRANSACTIONS_TOPIC } from '../../../../src/shared/topic-name.ts';
import type { Stage } from '../stage.ts';
import { awaitGroupLog } from './coordinators.ts';
import { readFrom } from './reading.ts';

/** What each broker has written to its internal topics about the scenario's group or transactional id. */

type Codecs = Record<
  number,
  [name: string, key: Pick<MessageCodec<object>, 'read'>, value: Pick<MessageCodec<object>, 'read'>]
>;

const GROUP_RECORDS: Codecs = {
  1: ['offset', OffsetCommitKeyCodec, OffsetCommitValueCodec],
  2: ['classic group', GroupMetadataKeyCodec, GroupMetadataValueCodec],
  3: ['group epoch', ConsumerGroupMetadataKeyCodec, ConsumerGroupMetadataValueCodec],
  5: ['member', ConsumerGroupMemberMetadataKeyCodec, ConsumerGroupMemberMetadataValueCodec],
  6: [
    'target epoch',
    ConsumerGroupTargetAssignmentMetadataKeyCodec,
    ConsumerGroupTargetAssignmentMetadataValueCodec,
  ],
  7: ['target', ConsumerGroupTargetAssignmentMemberKeyCodec, ConsumerGroupTargetAssignmentMemberValueCodec],
  8: [
    'current assignment',
    ConsumerGroupCurrentMemberAssignmentKeyCodec,
    ConsumerGroupCurrentMemberAssignmentValueCodec,
  ],
};

const TRANSACTION_RECORDS: Codecs = { 0: ['transaction', TransactionLogKeyCodec, TransactionLogValueCodec] };

/** By port and partition, so that each story fetches only what is new. */
const alreadyRead = new Map<string, Batch[]>();

async function readLog(stage: Stage, topic: string, partition: number): Promise<Batch[]> {
  const name = `${stage.broker.port} ${topic}-${partition}`;
  const known = alreadyRead.get(name) ?? [];
  const all = known.concat(
    await readFrom(stage, topic, partition, (known.at(-1)?.header.lastOffset ?? -1n) + 1n),
  );
  alreadyRead.set(name, all);
  return all;
}

/** Every key is a type and then the id, as a string with a 16-bit length. */
async function recordsAbout(stage: Stage, topic: string, codecs: Codecs) {
  const partitions = await Promise.all([0, 1, 2].map((partition) => readLog(stage, topic, partition)));
  return partitions.flatMap((batches, partition) =>
    batches
      .filter(({ bytes }) => bytes.includes(stage.topic))
      .filter(({ header }) => !isControl(header))
      .flatMap((stored) => [...readRecords(stored)].map((record) => ({ ...record, header: stored.header })))
      .filter(({ key }) => key!.toString('utf8', 4, 4 + key!.readInt16BE(2)) === stage.topic)
      .map(({ key, value, header: { attributes, producerId, producerEpoch } }) => {
        const type = key!.readInt16BE(0);
        const [name = `type ${type}`, keyCodec, valueCodec] = codecs[type] ?? [];
        const version = value?.readInt16BE(0);
        const keyFields = Object.values(keyCodec?.read(new Reader(key!.subarray(2)), 0) ?? {}) as string[];
        return {
          title: [name, ...keyFields.slice(1).map((field) => stage.aliases.get(field) ?? field)]
            .join(' ')
            .replace(stage.topic, 'topic'),
          partition,
          batch: { attributes, producerId, producerEpoch },
          version,
          value: value && (valueCodec?.read(new Reader(value.subarray(2)), version!) ?? 'set'),
        };
      }),
  );
}

/** The last record of each key that has a value, which is all that a coordinator loads after compaction. */
export async function noteGroupRecords(stage: Stage): Promise<void> {
  await awaitGroupLog(stage);
  const records = await recordsAbout(stage, OFFSETS_TOPIC, GROUP_RECORDS);
  const latest = new Map(records.map((record) => [record.title, record]));
  stage.note(OFFSETS_TOPIC, Object.fromEntries([...latest].filter(([, { value }]) => value)));
}

/** Every record, in order. */
export async function noteTransactionRecords(stage: Stage): Promise<void> {
  stage.note(TRANSACTIONS_TOPIC, await recordsAbout(stage, TRANSACTIONS_TOPIC, TRANSACTION_RECORDS));
}
