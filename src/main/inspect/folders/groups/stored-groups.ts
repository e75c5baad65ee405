/** Groups as their records leave them. A rebalance that was under way was never written, so it does not show. */
import type { GroupMember, GroupSummary } from '../../../../shared/api/groups.ts';
import type { StoredRecord } from '../../../format/records.ts';
import {
  CONSUMER_PROTOCOL_TYPE,
  readAssignment,
  readSubscription,
} from '../../../groups/consumer-protocol.ts';
import { Phase } from '../../../groups/consumer/assignment.ts';
import { electAssignor } from '../../../groups/consumer/assignors/index.ts';
import { describeMember } from '../../../groups/consumer/description.ts';
import type { ConsumerGroupState } from '../../../groups/consumer/state.ts';
import { GroupStore } from '../../../groups/group-store.ts';
import type { CommittedOffset } from '../../../groups/offset-store.ts';
import type { GroupMetadataValue } from '../../../protocol/generated/group-metadata-value.ts';

type Membership = Pick<GroupSummary, 'protocol' | 'protocolType' | 'state' | 'assignor' | 'generation'> & {
  members: GroupMember[];
};

export interface StoredGroup extends Membership {
  id: string;
  offsets: CommittedOffset[];
}

/** Also takes the offset key of type 0, which old brokers wrote with the fields of type 1. */
export class AnyVersionGroupStore extends GroupStore {
  override apply(record: StoredRecord, producerId: bigint | null): void {
    const { key } = record;
    const isOld = key?.[0] === 0 && key[1] === 0;
    super.apply(isOld ? { ...record, key: Buffer.from(key).fill(1, 1, 2) } : record, producerId);
  }
}

export function storedGroups(
  store: GroupStore,
  topicNamed: (id: string) => string | undefined,
): StoredGroup[] {
  const { offsets, classicGroups, consumerGroups } = store;
  const committers = offsets.groupIds().filter((id) => offsets.of(id).length > 0);
  return [...new Set([...committers, ...classicGroups.keys(), ...consumerGroups.keys()])].map((id) => {
    const committed = offsets.of(id);
    const consumerGroup = consumerGroups.get(id);
    if (!consumerGroup) return { id, offsets: committed, ...classicMembership(classicGroups.get(id)) };
    const names = new Map(committed.map(({ topicId, topic }) => [topicId, topic]));
    const nameOf = (topicId: string): string => names.get(topicId) ?? topicNamed(topicId) ?? topicId;
    return { id, offsets: committed, ...consumerMembership(consumerGroup, nameOf) };
  });
}

function classicMembership(group: GroupMetadataValue | undefined): Membership {
  const { protocolType = '', protocol = null, generation = 0, leader, members = [] } = group ?? {};
  const isReadable = protocolType === CONSUMER_PROTOCOL_TYPE;
  return {
    protocol: 'classic',
    protocolType,
    state: members.length > 0 ? 'Stable' : 'Empty',
    assignor: protocol,
    generation,
    members: members.map(({ memberId, groupInstanceId, clientId, clientHost, subscription, assignment }) => ({
      memberId,
      instanceId: groupInstanceId,
      clientId,
      clientHost,
      protocol: 'classic',
      isLeader: memberId === leader,
      epoch: null,
      isAwaited: false,
      subscribedTopics: (isReadable ? readSubscription(subscription)?.topics : null) ?? [],
      subscribedPattern: null,
      assignment: (isReadable ? readAssignment(assignment)?.assignedPartitions : null) ?? null,
    })),
  };
}

function consumerMembership(group: ConsumerGroupState, nameOf: (topicId: string) => string): Membership {
  const stored = [...group.members.values()];
  const isSettled = stored.every(({ id }) => {
    const { epoch, phase } = group.progressOf(id);
    return phase === Phase.settled && epoch === group.epoch;
  });
  const busyState = group.epoch > group.targetEpoch ? 'Assigning' : isSettled ? 'Stable' : 'Reconciling';
  return {
    protocol: 'consumer',
    protocolType: CONSUMER_PROTOCOL_TYPE,
    state: stored.length === 0 ? 'Empty' : busyState,
    assignor: electAssignor(stored),
    generation: group.epoch,
    members: stored.map((member) => describeMember(group, member, nameOf)),
  };
}
