import type { ClusterEvent } from '../../shared/api/cluster.ts';
import { NO_LEADER, type PartitionState } from './metadata-image.ts';

/** Something for the timeline. Those with the same text are folded into one sentence. */
export interface Happening extends Pick<ClusterEvent, 'kind' | 'severity' | 'group'> {
  brokers: readonly number[];
  /** The sentence, in which `{}` stands for the partitions that it concerns. */
  text: string;
  partition?: string;
}

export type Report = (happening: Happening) => void;

/** A change to a partition, in plain words. `cause` completes "… because". */
export function describeChange(before: PartitionState, after: PartitionState, cause: string): Happening[] {
  return [
    ...describeMove(before, after),
    ...describeIsr(before, after, cause),
    ...describeElection(before, after, cause),
  ];
}

function describeElection(before: PartitionState, after: PartitionState, cause: string): Happening[] {
  const { leader } = after;
  const brokers = [before.leader, leader];
  const election = (severity: Happening['severity'], text: string): Happening[] => [
    { kind: 'election', severity, brokers, text },
  ];
  // While another replica is in sync, it is about to be elected.
  if (after.damaged && after.damaged !== before.damaged) {
    return after.isr.length > 0
      ? []
      : election(
          'danger',
          `{} went offline: every in-sync replica has lost data. If another replica has more, only a forced election brings it back.`,
        );
  }
  if (leader === before.leader) return [];
  if (leader === NO_LEADER) {
    return election('danger', `{} went offline because ${cause}, and no other replica is in sync.`);
  }
  if (before.damaged?.includes(leader)) {
    return election(
      'danger',
      `Broker ${leader} leads {} although it has lost data, since no replica that is up has more.`,
    );
  }
  if (!before.isr.includes(leader)) {
    return election(
      'danger',
      `Broker ${leader} took over {} in an unclean election: any records that it lacks are lost.`,
    );
  }
  if (before.leader === NO_LEADER) return election('info', `{} came online, led by broker ${leader}.`);
  return election('info', `Broker ${leader} took over {} from broker ${before.leader} because ${cause}.`);
}

function describeIsr(before: PartitionState, after: PartitionState, cause: string): Happening[] {
  const left = before.isr.filter((id) => !after.isr.includes(id) && after.replicas.includes(id));
  const joined = after.isr.filter((id) => !before.isr.includes(id) && id !== after.leader);
  return [
    ...left.map((id): Happening => ({
      kind: 'isr',
      severity: 'warning',
      brokers: [id],
      text: `Broker ${id} is no longer in sync for {} because ${cause}.`,
    })),
    ...joined.map((id): Happening => ({
      kind: 'isr',
      severity: 'info',
      brokers: [id],
      text: `Broker ${id} caught up on {} and is in sync.`,
    })),
  ];
}

function describeMove(before: PartitionState, after: PartitionState): Happening[] {
  const move = (text: string): Happening[] => [
    { kind: 'move', severity: 'info', brokers: [...before.replicas, ...after.replicas], text },
  ];
  const list = (ids: readonly number[]): string => `broker${ids.length > 1 ? 's' : ''} ${ids.join(', ')}`;
  if (after.move) return after.move === before.move ? [] : move(`{} began moving to ${list(after.move.to)}.`);
  if (after.replicas === before.move?.from) return move(`The move of {} was cancelled.`);
  return after.replicas === before.replicas ? [] : move(`{} moved to ${list(after.replicas)}.`);
}
