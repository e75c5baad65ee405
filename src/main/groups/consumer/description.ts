import type { GroupMember } from '../../../shared/api/groups.ts';
import { byTopic } from './assignment.ts';
import type { ConsumerGroupState, ConsumerMember } from './state.ts';

/** A topic that `nameOf` does not know drops out of the assignment. */
export function describeMember(
  state: ConsumerGroupState,
  member: ConsumerMember,
  nameOf: (topicId: string) => string | undefined,
): GroupMember {
  const { epoch, assigned, revoking } = state.progressOf(member.id);
  return {
    memberId: member.id,
    instanceId: member.instanceId,
    clientId: member.clientId,
    clientHost: member.clientHost,
    protocol: member.classicMemberMetadata ? 'classic' : 'consumer',
    isLeader: false,
    epoch,
    isAwaited: epoch !== state.epoch,
    subscribedTopics: member.subscribedTopicNames,
    subscribedPattern: member.subscribedTopicRegex || null,
    assignment: byTopic([...assigned.keys(), ...revoking.keys()]).flatMap(({ topicId, partitions }) => {
      const topic = nameOf(topicId);
      return topic === undefined ? [] : { topic, partitions };
    }),
  };
}
