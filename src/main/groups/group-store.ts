import type { ReplayedState } from '../coordinator/state-log.ts';
import type { Marker } from '../format/control-batch.ts';
import type { StoredRecord } from '../format/records.ts';
import type { GroupMetadataValue } from '../protocol/generated/group-metadata-value.ts';
import { toPartitionSet, toProgress } from './consumer/assignment.ts';
import { ConsumerGroupState } from './consumer/state.ts';
import { OffsetStore } from './offset-store.ts';
import {
  classicGroupRecord,
  groupEpochRecord,
  memberRecord,
  offsetRecord,
  progressRecord,
  targetEpochRecord,
  targetRecord,
} from './records.ts';

/** What one partition of `__consumer_offsets` says. */
export class GroupStore implements ReplayedState {
  readonly offsets = new OffsetStore();
  readonly classicGroups = new Map<string, GroupMetadataValue>();
  readonly consumerGroups = new Map<string, ConsumerGroupState>();

  apply(record: StoredRecord, producerId: bigint | null): void {
    const offset = offsetRecord.decode(record);
    if (offset) {
      const { key, value } = offset;
      if (value) this.offsets.put({ ...key, ...value, recordOffset: record.offset }, producerId);
      else this.offsets.delete(key);
      return;
    }
    const classic = classicGroupRecord.decode(record);
    if (classic?.value) this.classicGroups.set(classic.key.group, classic.value);
    else if (classic) this.classicGroups.delete(classic.key.group);
    else this.applyToConsumerGroup(record);
  }

  applyMarker(marker: Marker): void {
    this.offsets.endTransaction(marker);
  }

  private applyToConsumerGroup(record: StoredRecord): void {
    const epoch = groupEpochRecord.decode(record);
    if (epoch?.value) this.groupFor(epoch)?.setEpoch(epoch.value);
    else if (epoch) this.consumerGroups.delete(epoch.key.groupId);

    const member = memberRecord.decode(record);
    if (member) this.groupFor(member)?.setMember(member.key.memberId, member.value);

    const targetEpoch = targetEpochRecord.decode(record);
    if (targetEpoch?.value) this.groupFor(targetEpoch)?.setTargetEpoch(targetEpoch.value.assignmentEpoch);

    const target = targetRecord.decode(record);
    if (target) {
      const partitions = target.value && toPartitionSet(target.value.topicPartitions);
      this.groupFor(target)?.setTarget(target.key.memberId, partitions);
    }

    const progress = progressRecord.decode(record);
    if (progress) {
      this.groupFor(progress)?.setProgress(
        progress.key.memberId,
        progress.value && toProgress(progress.value),
      );
    }
  }

  /** After compaction, any of a group's records may be its first. A tombstone creates nothing. */
  private groupFor(record: { key: { groupId: string }; value: unknown }): ConsumerGroupState | undefined {
    const { groupId } = record.key;
    if (record.value && !this.consumerGroups.has(groupId)) {
      this.consumerGroups.set(groupId, new ConsumerGroupState());
    }
    return this.consumerGroups.get(groupId);
  }
}
