import { expect } from 'vitest';
import { ErrorCode } from '../../../../src/main/protocol/error-code.ts';
import { InitProducerIdApi } from '../../../../src/main/protocol/generated/init-producer-id.ts';
import { script } from '../stage.ts';

export const initProducerId = script(InitProducerIdApi, {
  async 'each request gets a new id, whatever id it had'(stage) {
    // Kafka fetches its first block of ids on demand, and refuses meanwhile.
    await stage.until(async () => {
      expect((await stage.ask({ transactionalId: null })).errorCode).toBe(ErrorCode.NONE);
    });
    const first = await stage.ask({ transactionalId: null });
    const second = await stage.ask({ transactionalId: null, producerId: first.producerId, producerEpoch: 0 });
    return { first, second, sameId: first.producerId === second.producerId };
  },
  'an empty transactional id': (stage) => stage.ask({ transactionalId: '', transactionTimeoutMs: 1000 }),
  async 'a producer id without its epoch'(stage) {
    return stage.ask({ transactionalId: null, producerId: 5n });
  },
});
