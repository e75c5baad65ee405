/** The records of `__consumer_offsets`, under Kafka's type numbers. */
import { RecordSchema } from '../coordinator/record-schema.ts';
import { ConsumerGroupCurrentMemberAssignmentKeyCodec } from '../protocol/generated/consumer-group-current-member-assignment-key.ts';
import { ConsumerGroupCurrentMemberAssignmentValueCodec } from '../protocol/generated/consumer-group-current-member-assignment-value.ts';
import { ConsumerGroupMemberMetadataKeyCodec } from '../protocol/generated/consumer-group-member-metadata-key.ts';
import { ConsumerGroupMemberMetadataValueCodec } from '../protocol/generated/consumer-group-member-metadata-value.ts';
import { ConsumerGroupMetadataKeyCodec } from '../protocol/generated/consumer-group-metadata-key.ts';
import { ConsumerGroupMetadataValueCodec } from '../protocol/generated/consumer-group-metadata-value.ts';
import { ConsumerGroupTargetAssignmentMemberKeyCodec } from '../protocol/generated/consumer-group-target-assignment-member-key.ts';
import { ConsumerGroupTargetAssignmentMemberValueCodec } from '../protocol/generated/consumer-group-target-assignment-member-value.ts';
import { ConsumerGroupTargetAssignmentMetadataKeyCodec } from '../protocol/generated/consumer-group-target-assignment-metadata-key.ts';
import { ConsumerGroupTargetAssignmentMetadataValueCodec } from '../protocol/generated/consumer-group-target-assignment-metadata-value.ts';
import { GroupMetadataKeyCodec } from '../protocol/generated/group-metadata-key.ts';
import { GroupMetadataValueCodec } from '../protocol/generated/group-metadata-value.ts';
import { OffsetCommitKeyCodec } from '../protocol/generated/offset-commit-key.ts';
import { OffsetCommitValueCodec } from '../protocol/generated/offset-commit-value.ts';

export const offsetRecord = new RecordSchema(1, OffsetCommitKeyCodec, OffsetCommitValueCodec, 4);
/** The one version of that record that has an expiry time. */
export const EXPIRING_OFFSET_VERSION = 1;

/** A whole classic group. The records after it are the parts of a KIP-848 group. */
export const classicGroupRecord = new RecordSchema(2, GroupMetadataKeyCodec, GroupMetadataValueCodec, 3);

export const groupEpochRecord = new RecordSchema(
  3,
  ConsumerGroupMetadataKeyCodec,
  ConsumerGroupMetadataValueCodec,
  0,
);

export const memberRecord = new RecordSchema(
  5,
  ConsumerGroupMemberMetadataKeyCodec,
  ConsumerGroupMemberMetadataValueCodec,
  0,
);

export const targetEpochRecord = new RecordSchema(
  6,
  ConsumerGroupTargetAssignmentMetadataKeyCodec,
  ConsumerGroupTargetAssignmentMetadataValueCodec,
  0,
);

export const targetRecord = new RecordSchema(
  7,
  ConsumerGroupTargetAssignmentMemberKeyCodec,
  ConsumerGroupTargetAssignmentMemberValueCodec,
  0,
);

export const progressRecord = new RecordSchema(
  8,
  ConsumerGroupCurrentMemberAssignmentKeyCodec,
  ConsumerGroupCurrentMemberAssignmentValueCodec,
  0,
);
