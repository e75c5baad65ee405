import { quote } from '../../coordinator/quote.ts';
import { ErrorCode } from '../../protocol/error-code.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { ClassicGroup } from '../classic/group.ts';
import { CONSUMER_PROTOCOL_TYPE, readAssignment, readSubscription } from '../consumer-protocol.ts';
import type { GroupContext } from '../group.ts';
import { groupEpochRecord, targetEpochRecord } from '../records.ts';
import { heldSince, NO_PROGRESS } from './assignment.ts';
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

  const records = classic.members.flatMap((member) => {
    const subscription = member.protocols[0] && readSubscription(member.protocols[0].metadata);
    const assignment = readAssignment(member.assignment);
    if (!subscription || !assignment) throw refuse('their subscriptions cannot be read');
    if (assignment.userData?.length) throw refuse('their assignor passes data of its own');
    const target = fromTopicNames(assignment.assignedPartitions, context.topics);
    const progress = { ...NO_PROGRESS, epoch, previousEpoch: epoch, assigned: heldSince(target, epoch) };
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
