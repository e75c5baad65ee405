import { ErrorCode } from '../../protocol/error-code.ts';
import { InitProducerIdApi } from '../../protocol/generated/init-producer-id.ts';
import { orRefusal, Refusal } from '../../protocol/refusal.ts';
import { defineApi } from '../api.ts';

export const initProducerId = defineApi(InitProducerIdApi, {
  versions: { min: 0, max: 5 },
  async handle({ transactionalId, producerId, producerEpoch }, { controller, onRefused }, { clientId }) {
    if (transactionalId === '' || (producerId === -1n) !== (producerEpoch === -1)) {
      return { errorCode: ErrorCode.INVALID_REQUEST, producerEpoch: -1 };
    }
    if (transactionalId !== null) return { errorCode: ErrorCode.NOT_COORDINATOR, producerEpoch: -1 };
    const allocated = orRefusal(() => controller.allocateProducerId());
    if (allocated instanceof Refusal) {
      onRefused(allocated, clientId);
      // The code that clients retry; any other is fatal to an idempotent producer.
      return { errorCode: ErrorCode.COORDINATOR_LOAD_IN_PROGRESS, producerEpoch: -1 };
    }
    await controller.synced();
    return { producerId: allocated, producerEpoch: 0 };
  },
});
