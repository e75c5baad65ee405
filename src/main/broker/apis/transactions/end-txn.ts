import { EndTxnApi } from '../../../protocol/generated/end-txn.ts';
import { awaitOrRefusal, errorFields } from '../../../protocol/refusal.ts';
import { defineApi } from '../../api.ts';
import { transactionShard, withOlderFencing } from '../../coordinated.ts';

export const endTxn = defineApi(EndTxnApi, {
  // Version 5 belongs to the second transaction protocol, which we do not announce.
  versions: { min: 0, max: 4 },
  async handle(request, services, { version }) {
    const outcome = await awaitOrRefusal(() =>
      transactionShard(services, request.transactionalId).end(request, request.committed),
    );
    return errorFields(withOlderFencing(outcome, version >= 2));
  },
});
