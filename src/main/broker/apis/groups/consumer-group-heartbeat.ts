import { quote } from '../../../coordinator/quote.ts';
import { ASSIGNORS, isAssignorName } from '../../../groups/consumer/assignors/index.ts';
import { AWAY_EPOCH, JOIN_EPOCH, UNCHANGED_TIMEOUT } from '../../../groups/consumer/heartbeat.ts';
import { ErrorCode } from '../../../protocol/error-code.ts';
import {
  ConsumerGroupHeartbeatApi,
  type ConsumerGroupHeartbeatRequest,
} from '../../../protocol/generated/consumer-group-heartbeat.ts';
import { awaitOrRefusal, errorFields, Refusal } from '../../../protocol/refusal.ts';
import { defineApi } from '../../api.ts';
import { callerOf, inGroupShard } from '../../coordinated.ts';

export const consumerGroupHeartbeat = defineApi(ConsumerGroupHeartbeatApi, {
  versions: { min: 0, max: 1 },
  async handle(request, services, context) {
    const outcome = await awaitOrRefusal(() => {
      const problem = problemWith(request, context.version);
      if (problem) throw new Refusal(ErrorCode.INVALID_REQUEST, problem);
      checkAssignor(request.serverAssignor);
      return inGroupShard(services, request.groupId, (shard) =>
        shard.consumerHeartbeat({ ...request, ...callerOf(context) }),
      );
    });
    return outcome instanceof Refusal ? errorFields(outcome) : outcome;
  },
});

function problemWith(request: ConsumerGroupHeartbeatRequest, version: number): string | null {
  const { memberEpoch, instanceId } = request;
  const isBlank = (text: string | null): boolean => text?.trim() === '';
  if (isBlank(request.memberId) && (version >= 1 || memberEpoch !== JOIN_EPOCH)) {
    return 'The member id is empty.';
  }
  if (isBlank(request.groupId)) return 'The consumer needs a group.id.';
  if (isBlank(instanceId)) return 'group.instance.id cannot be empty.';
  if (isBlank(request.rackId)) return 'The rack id cannot be empty.';
  if (memberEpoch < AWAY_EPOCH) return `There is no member epoch ${memberEpoch}.`;
  if (memberEpoch === AWAY_EPOCH && instanceId === null) return 'Only a static member can leave for a while.';
  if (memberEpoch !== JOIN_EPOCH) return null;
  if (request.rebalanceTimeoutMs === UNCHANGED_TIMEOUT) {
    return 'A joining member must give a rebalance timeout.';
  }
  if (request.topicPartitions?.length !== 0) return 'A joining member must say that it has no partitions.';
  const isSubscribed = (request.subscribedTopicNames ?? request.subscribedTopicRegex) !== null;
  return isSubscribed ? null : 'A joining member must subscribe to topics or to a pattern.';
}

function checkAssignor(name: string | null): void {
  if (name === null || isAssignorName(name)) return;
  throw new Refusal(
    ErrorCode.UNSUPPORTED_ASSIGNOR,
    `There is no assignor ${quote(name)}. Set group.remote.assignor to ${Object.keys(ASSIGNORS).join(' or ')}.`,
  );
}
