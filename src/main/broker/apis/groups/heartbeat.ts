import { ErrorCode } from '../../../protocol/error-code.ts';
import { HeartbeatApi } from '../../../protocol/generated/heartbeat.ts';
import { errorFields, orRefusal } from '../../../protocol/refusal.ts';
import { defineApi } from '../../api.ts';
import { checkGroupId } from '../../coordinated.ts';

export const heartbeat = defineApi(HeartbeatApi, {
  versions: { min: 0, max: 4 },
  handle(request, { groups }) {
    const refusal = orRefusal(() => {
      checkGroupId(request.groupId);
      groups.shardFor(request.groupId).groupOfMember(request).heartbeat(request);
    });
    // The member's session starts afresh once its group is loaded, so it has nothing to do.
    return refusal?.code === ErrorCode.COORDINATOR_LOAD_IN_PROGRESS ? {} : errorFields(refusal);
  },
});
