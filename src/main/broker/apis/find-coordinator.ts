/** There are no coordinators, but librdkafka uses LZ4 only with a broker that offers this API. */
import { ErrorCode } from '../../protocol/error-code.ts';
import { FindCoordinatorApi } from '../../protocol/generated/find-coordinator.ts';
import { errorFields, Refusal } from '../../protocol/refusal.ts';
import { defineApi } from '../api.ts';

const GROUP_KEY = 0;
const TRANSACTION_KEY = 1;
const SHARE_KEY = 2;

export const findCoordinator = defineApi(FindCoordinatorApi, {
  versions: { min: 0, max: 6 },
  handle({ keyType, coordinatorKeys }, { onRefused }, { clientId }) {
    const refusal = refusalFor(keyType);
    onRefused(refusal, clientId);
    const answer = { ...errorFields(refusal), nodeId: -1, host: '', port: -1 };
    return { ...answer, coordinators: coordinatorKeys.map((key) => ({ key, ...answer })) };
  },
});

function refusalFor(keyType: number): Refusal {
  if (keyType < GROUP_KEY || keyType > SHARE_KEY) {
    return new Refusal(ErrorCode.INVALID_REQUEST, `There is no coordinator key type ${keyType}.`);
  }
  return new Refusal(
    ErrorCode.COORDINATOR_NOT_AVAILABLE,
    keyType === TRANSACTION_KEY
      ? 'Cordwood has no transactions: remove transactional.id.'
      : 'Cordwood has no consumer groups: assign partitions and offsets by hand.',
  );
}
