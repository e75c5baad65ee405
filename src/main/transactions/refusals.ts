import { quote } from '../coordinator/quote.ts';
import { ErrorCode } from '../protocol/error-code.ts';
import { Refusal } from '../protocol/refusal.ts';

export function fenced(id: string): Refusal {
  return new Refusal(
    ErrorCode.PRODUCER_FENCED,
    `This producer has lost the transactional id ${quote(id)}: another has started with it, its transaction ` +
      'outlasted transaction.timeout.ms, or an admin aborted that. Give each running producer its own id.',
  );
}

export function unknownProducer(id: string, producerId: bigint): Refusal {
  return new Refusal(
    ErrorCode.INVALID_PRODUCER_ID_MAPPING,
    `The transactional id ${quote(id)} does not belong to producer ${producerId}. It may have expired: ` +
      'start a new producer.',
  );
}

export function stillEnding(id: string): Refusal {
  return new Refusal(
    ErrorCode.CONCURRENT_TRANSACTIONS,
    `The last transaction of ${quote(id)} is still writing its markers.`,
  );
}
