import { quote } from '../../coordinator/quote.ts';
import { ErrorCode } from '../../protocol/error-code.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { ClassicGroup } from '../classic/group.ts';
import { CONSUMER_PROTOCOL_TYPE, readAssignment, readSubscription } from '../consumer-protocol.ts';
import type { GroupContext } from '../group.ts';
import { groupEpochRecord, targetEpochRecord } from '../records.ts';
import { heldSince, Phase } from './assignment.ts';
import { ConsumerGroup } from './group.ts';
import { fromTopicNames } from './named-partitions.ts';
import { memberRecords } from './record-sets.ts';

/** Turns a running classic group into a KIP-848 group, in which each member keeps its partitions. */
export function upgrade(classic: ClassicGroup, context: GroupContext): ConsumerGroup {
  const { id: groupId, generation: epoch } = classic;
  const refuse = (problem: string): Refusal =>
    new Refusal(
      ErrorCode.GROUP_ID_NOT_FOUND,
      `Group ${quote(groupId)} cannot move to group.protocol=consumer while it has members: ${problem}.`,
    );
  if (classic.protocolType !== CONSUMER_PROTOCOL_TYPE) throw refuse('they are not consumers');

  const members = classic.members.map((member) => {
    const subscription = member.protocols[0] && readSubscription(member.protocols[0].metadata);
    const assignment = readAssignment(member.assignment);
    if (!subscription || !assignment) throw refuse('their subscriptions cannot be read');
    if (assignment.userData?.length) throw refuse('their assignor passes data of its own');
    return { member, subscription, target: fromTopicNames(assignment.assignedPartitions, context.topics) };
  });
  const taken = new Set(members.flatMap(({ target }) => [...target]));
  const records = members.flatMap(({ member, subscription, target }) => {
    // A cooperative member still has what its last assignment took away, until it joins again without it.
    const owned = fromTopicNames(subscription.ownedPartitions, context.topics);
    const revoking = [...owned].filter((key) => !taken.has(key));
    for (const key of revoking) taken.add(key);
    const progress = {
      epoch,
      previousEpoch: epoch,
      phase: revoking.length > 0 ? Phase.revoking : Phase.settled,
      assigned: heldSince(target, epoch),
      revoking: heldSince(revoking, epoch),
    };
    const converted = {
      ...member,
      rackId: subscription.rackId,
      subscribedTopicNames: [...new Set(subscription.topics)].sort(),
      subscribedTopicRegex: '',
      serverAssignor: null,
      classicMemberMetadata: {
        sessionTimeoutMs: member.sessionTimeoutMs,
        supportedProtocols: [...member.protocols],
      },
    };
    return memberRecords(groupId, converted, { target, progress });
  });
  context.log.append([
    ...classic.tombstones(),
    groupEpochRecord.encode({ groupId }, { epoch }),
    targetEpochRecord.encode({ groupId }, { assignmentEpoch: epoch }),
    ...records,
  ]);
  const group = new ConsumerGroup(groupId, context);
  context.replace(group);
  context.announce(groupId, 'info', 'moved to the KIP-848 protocol, because a member that uses it joined');
  return group;
}
