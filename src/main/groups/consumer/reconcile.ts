import { type PartitionKey, type PartitionSet, Phase, type Progress } from './assignment.ts';
import type { ConsumerGroupState } from './state.ts';

/**
 * A member's next step towards its target, or null if there is none to take yet. It first gives up what it
 * is to lose, keeping its epoch; then it gets the new epoch, and each new partition once that is free.
 * `owned` is what the member says it has now, and null if it does not say.
 */
export function reconcile(
  group: ConsumerGroupState,
  memberId: string,
  owned: PartitionSet | null,
  isSubscribed: (key: PartitionKey) => boolean,
): Progress | null {
  const current = group.progressOf(memberId);
  const { targetEpoch } = group;
  const ownsAny = (keys: Iterable<PartitionKey>): boolean => [...keys].some((key) => owned?.has(key) ?? true);
  if (current.phase === Phase.settled && current.epoch === targetEpoch) return null;
  if (current.phase === Phase.revoking && ownsAny(current.revoking.keys())) {
    // It need not finish one step to hear that it must also give up the topics it has left.
    const dropped = [...current.assigned].filter(([key]) => !isSubscribed(key));
    if (dropped.length === 0) return null;
    const assigned = new Map([...current.assigned].filter(([key]) => isSubscribed(key)));
    return { ...current, assigned, revoking: new Map([...current.revoking, ...dropped]) };
  }

  const target = group.targetOf(memberId);
  const assigned = new Map([...current.assigned].filter(([key]) => target.has(key)));
  const revoking = new Map([...current.assigned].filter(([key]) => !target.has(key)));
  const previousEpoch = current.epoch;
  if (ownsAny(revoking.keys())) {
    return { epoch: current.epoch, previousEpoch, phase: Phase.revoking, assigned, revoking };
  }

  for (const key of target) {
    // What it has just let go may have come back to it meanwhile.
    const isFree = current.revoking.has(key) || !group.isHeld(key);
    if (isFree) assigned.set(key, targetEpoch);
  }
  const phase = assigned.size < target.size ? Phase.awaiting : Phase.settled;
  const isSame =
    current.epoch === targetEpoch && current.previousEpoch === targetEpoch && current.phase === phase;
  if (isSame && assigned.size === current.assigned.size) return null;
  return { epoch: targetEpoch, previousEpoch, phase, assigned, revoking: new Map() };
}
