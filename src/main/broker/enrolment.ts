import { TRANSACTIONS_TOPIC } from '../../shared/topic-name.ts';
import { coordinatingPartition } from '../coordinator/internal-topics.ts';
import { ErrorCode } from '../protocol/error-code.ts';
import { orRefusal, Refusal } from '../protocol/refusal.ts';
import type { Leader } from '../replication/leader.ts';
import { unknownProducer } from '../transactions/refusals.ts';
import type { Claim } from '../transactions/shard.ts';
import type { Services } from './api.ts';
import { transactionShard } from './coordinated.ts';

const PASSING = new Set<ErrorCode>([
  ErrorCode.CONCURRENT_TRANSACTIONS,
  ErrorCode.COORDINATOR_LOAD_IN_PROGRESS,
  ErrorCode.COORDINATOR_NOT_AVAILABLE,
  ErrorCode.NOT_COORDINATOR,
]);

interface Codes {
  /** What makes this kind of client try again. */
  retry: ErrorCode;
  knowsAbortable: boolean;
}

/** Before a transaction's first write to a partition, asks its coordinator whether a marker will follow. */
export function checkEnrolment(services: Services, leader: Leader, claim: Claim, codes: Codes): void {
  const { log, identity } = leader.replica;
  if (log.producers.openTransactionOf(claim.producerId)?.producerEpoch === claim.producerEpoch) return;
  const refusal = orRefusal(() => {
    const { transactionalId, producerId } = claim;
    const topic = services.controller.image.topicNamed(TRANSACTIONS_TOPIC);
    if (!topic) throw unknownProducer(transactionalId, producerId);
    const coordinator = services.reach(coordinatingPartition(topic, transactionalId).state.leader);
    if (!coordinator) {
      throw new Refusal(
        ErrorCode.COORDINATOR_NOT_AVAILABLE,
        "The transaction's coordinator is out of reach.",
      );
    }
    transactionShard(coordinator, transactionalId).checkEnrolled(claim, identity);
  });
  if (refusal) throw new Refusal(codeForWriter(refusal.code, codes), refusal.message);
}

function codeForWriter(code: ErrorCode, { retry, knowsAbortable }: Codes): ErrorCode {
  if (PASSING.has(code)) return retry;
  if (code === ErrorCode.PRODUCER_FENCED) return ErrorCode.INVALID_PRODUCER_EPOCH;
  return code === ErrorCode.TRANSACTION_ABORTABLE && !knowsAbortable ? ErrorCode.INVALID_TXN_STATE : code;
}
