import { OFFSETS_TOPIC } from '../../../../shared/topic-name.ts';
import { coordinatingPartition, ensureInternalTopic } from '../../../coordinator/internal-topics.ts';
import { AddOffsetsToTxnApi } from '../../../protocol/generated/add-offsets-to-txn.ts';
import { awaitOrRefusal, errorFields } from '../../../protocol/refusal.ts';
import { defineApi } from '../../api.ts';
import { transactionShard, withOlderFencing } from '../../coordinated.ts';

export const addOffsetsToTxn = defineApi(AddOffsetsToTxnApi, {
  versions: { min: 0, max: 4 },
  async handle(request, services, { version }) {
    const outcome = await awaitOrRefusal(() => {
      const shard = transactionShard(services, request.transactionalId);
      const { index } = coordinatingPartition(ensureInternalTopic(OFFSETS_TOPIC, services), request.groupId);
      return shard.addPartitions(request, [{ topic: OFFSETS_TOPIC, partition: index }]);
    });
    return errorFields(withOlderFencing(outcome, version >= 2));
  },
});
