import { ErrorCode } from '../../protocol/error-code.ts';
import { InitProducerIdApi, type InitProducerIdRequest } from '../../protocol/generated/init-producer-id.ts';
import { awaitOrRefusal, errorFields, orRefusal, Refusal } from '../../protocol/refusal.ts';
import type { Producer } from '../../transactions/shard.ts';
import { defineApi, type Services } from '../api.ts';
import type { RefusalReporter } from '../refusals/refusal-reporter.ts';
import { transactionShard, withOlderFencing } from '../coordinated.ts';

export const initProducerId = defineApi(InitProducerIdApi, {
  versions: { min: 0, max: 5 },
  async handle(request, services, { version, refusals }) {
    const { transactionalId, producerId, producerEpoch } = request;
    const outcome = await awaitOrRefusal(() => {
      if ((producerId === -1n) !== (producerEpoch === -1)) {
        throw new Refusal(ErrorCode.INVALID_REQUEST, 'Give both a producer id and its epoch, or neither.');
      }
      return transactionalId === null
        ? initIdempotent(services, refusals)
        : initTransactional(transactionalId, request, services);
    });
    if (outcome instanceof Refusal) {
      return { ...errorFields(withOlderFencing(outcome, version >= 4)), producerEpoch: -1 };
    }
    return { producerId: outcome.producerId, producerEpoch: outcome.producerEpoch };
  },
});

async function initIdempotent({ controller }: Services, refusals: RefusalReporter): Promise<Producer> {
  const producerId = orRefusal(() => controller.allocateProducerId());
  if (producerId instanceof Refusal) {
    refusals.tell(producerId);
    // The code that clients retry; any other is fatal to an idempotent producer.
    throw new Refusal(ErrorCode.COORDINATOR_LOAD_IN_PROGRESS, producerId.message);
  }
  await controller.producerIdsSynced();
  return { producerId, producerEpoch: 0 };
}

function initTransactional(
  id: string,
  request: InitProducerIdRequest,
  services: Services,
): Promise<Producer> {
  const { transactionTimeoutMs: timeoutMs, producerId, producerEpoch } = request;
  const maxTimeoutMs = services.settings.number('transaction.max.timeout.ms');
  if (id !== '' && (timeoutMs <= 0 || timeoutMs > maxTimeoutMs)) {
    throw new Refusal(
      ErrorCode.INVALID_TRANSACTION_TIMEOUT,
      `transaction.timeout.ms is ${timeoutMs}. Set it between 1 and ${maxTimeoutMs}, or raise the broker's ` +
        'transaction.max.timeout.ms.',
    );
  }
  const caller = producerId === -1n ? null : { producerId, producerEpoch };
  return transactionShard(services, id).initProducer(id, timeoutMs, caller);
}
