import { ErrorCode } from '../../../protocol/error-code.ts';
import { SyncGroupApi } from '../../../protocol/generated/sync-group.ts';
import { awaitOrRefusal, errorFields, Refusal } from '../../../protocol/refusal.ts';
import { defineApi } from '../../api.ts';
import { checkGroupId } from '../../coordinated.ts';

export const syncGroup = defineApi(SyncGroupApi, {
  versions: { min: 0, max: 5 },
  async handle(request, { groups }, { version }) {
    const outcome = await awaitOrRefusal(() => {
      if (version >= 5 && (request.protocolType === null || request.protocolName === null)) {
        throw new Refusal(ErrorCode.INCONSISTENT_GROUP_PROTOCOL, 'The request does not name its protocol.');
      }
      checkGroupId(request.groupId);
      return groups.shardFor(request.groupId).groupOfMember(request).sync(request);
    });
    if (!(outcome instanceof Refusal)) return outcome;
    // Clients do not expect this code in a sync, so Kafka has them join again.
    const isLoading = outcome.code === ErrorCode.COORDINATOR_LOAD_IN_PROGRESS;
    return isLoading ? { errorCode: ErrorCode.REBALANCE_IN_PROGRESS } : errorFields(outcome);
  },
});
