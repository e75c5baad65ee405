import type { ConsumerGroupMemberMetadataValue } from '../../protocol/generated/consumer-group-member-metadata-value.ts';
import type { ConsumerGroupMetadataValue } from '../../protocol/generated/consumer-group-metadata-value.ts';
import {
  NO_PARTITIONS,
  NO_PROGRESS,
  type PartitionKey,
  type PartitionSet,
  type Progress,
} from './assignment.ts';
import { SubscriptionTally } from './subscription-tally.ts';

export interface ConsumerMember extends ConsumerGroupMemberMetadataValue {
  id: string;
}

/** As in Kafka 4.4, a group is born at this epoch, with an empty target. */
export const FIRST_EPOCH = 1;

/** What the log says of a KIP-848 group. Only applied records call the setters. */
export class ConsumerGroupState {
  /** Rises whenever the target has to be worked out again. */
  epoch = FIRST_EPOCH;
  /** Of the subscribed topics, as they were at that epoch. */
  metadataHash = 0n;
  /** The epoch for which the target was worked out. */
  targetEpoch = FIRST_EPOCH;
  readonly members = new Map<string, ConsumerMember>();
  readonly subscriptions = new SubscriptionTally();
  private readonly targets = new Map<string, PartitionSet>();
  private readonly progress = new Map<string, Progress>();
  private readonly idsByInstance = new Map<string, string>();
  /** Counts, since a compacted log may show a new holder before it shows the old one letting go. */
  private readonly holders = new Map<PartitionKey, number>();

  targetOf(memberId: string): PartitionSet {
    return this.targets.get(memberId) ?? NO_PARTITIONS;
  }

  hasTarget(memberId: string): boolean {
    return this.targets.has(memberId);
  }

  progressOf(memberId: string): Progress {
    return this.progress.get(memberId) ?? NO_PROGRESS;
  }

  withInstance(instanceId: string | null): ConsumerMember | undefined {
    const id = instanceId === null ? undefined : this.idsByInstance.get(instanceId);
    return id === undefined ? undefined : this.members.get(id);
  }

  /** Whether some member has it, or has yet to confirm that it let go. */
  isHeld(partition: PartitionKey): boolean {
    return this.holders.has(partition);
  }

  setEpoch({ epoch, metadataHash }: ConsumerGroupMetadataValue): void {
    this.epoch = epoch;
    this.metadataHash = metadataHash;
  }

  setTargetEpoch(epoch: number): void {
    this.targetEpoch = epoch;
  }

  setMember(id: string, value: ConsumerGroupMemberMetadataValue | null): void {
    const old = this.members.get(id);
    if (old) this.subscriptions.count(old, -1);
    const oldInstance = old?.instanceId ?? null;
    if (oldInstance !== null && this.idsByInstance.get(oldInstance) === id) {
      this.idsByInstance.delete(oldInstance);
    }
    if (!value) return void this.members.delete(id);
    this.members.set(id, { ...value, id });
    this.subscriptions.count(value, 1);
    if (value.instanceId !== null) this.idsByInstance.set(value.instanceId, id);
  }

  setTarget(memberId: string, target: PartitionSet | null): void {
    if (target) this.targets.set(memberId, target);
    else this.targets.delete(memberId);
  }

  setProgress(memberId: string, progress: Progress | null): void {
    this.countHolder(this.progressOf(memberId), -1);
    if (progress) this.progress.set(memberId, progress);
    else this.progress.delete(memberId);
    this.countHolder(this.progressOf(memberId), 1);
  }

  private countHolder({ assigned, revoking }: Progress, change: number): void {
    for (const partition of [...assigned.keys(), ...revoking.keys()]) {
      const count = (this.holders.get(partition) ?? 0) + change;
      if (count === 0) this.holders.delete(partition);
      else this.holders.set(partition, count);
    }
  }
}
