import type { RawRecord } from '../../coordinator/record-schema.ts';
import {
  groupEpochRecord,
  memberRecord,
  progressRecord,
  targetEpochRecord,
  targetRecord,
} from '../records.ts';
import { byTopic, fromProgress, type PartitionSet, type Progress } from './assignment.ts';
import type { ConsumerGroupState, ConsumerMember } from './state.ts';

/** The three records of a member, in the order in which Kafka replays them. */
export function memberRecords(
  groupId: string,
  member: ConsumerMember,
  { target, progress }: { target: PartitionSet; progress: Progress },
): RawRecord[] {
  const key = { groupId, memberId: member.id };
  return [
    memberRecord.encode(key, member),
    targetRecord.encode(key, { topicPartitions: byTopic(target) }),
    progressRecord.encode(key, fromProgress(progress)),
  ];
}

export function memberTombstones(groupId: string, memberId: string): RawRecord[] {
  return [progressRecord, targetRecord, memberRecord].map((schema) =>
    schema.encode({ groupId, memberId }, null),
  );
}

export function groupTombstones(groupId: string, { members }: ConsumerGroupState): RawRecord[] {
  return [
    ...[...members.keys()].flatMap((memberId) => memberTombstones(groupId, memberId)),
    targetEpochRecord.encode({ groupId }, null),
    groupEpochRecord.encode({ groupId }, null),
  ];
}
