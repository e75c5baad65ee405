import { commitOffsets } from '../../../groups/offsets.ts';
import { ErrorCode } from '../../../protocol/error-code.ts';
import { TxnOffsetCommitApi } from '../../../protocol/generated/txn-offset-commit.ts';
import { defineApi } from '../../api.ts';
import { checkGroupId, inGroupShard } from '../../coordinated.ts';
import { checkEnrolment } from '../../enrolment.ts';
import { commitTopics } from '../groups/commit-topics.ts';

export const txnOffsetCommit = defineApi(TxnOffsetCommitApi, {
  versions: { min: 0, max: 4 },
  async handle(request, services, { version }) {
    const commit = {
      ...request,
      generationId: request.generationIdOrMemberEpoch,
      producer: { id: request.producerId, epoch: request.producerEpoch },
      isTransactional: true,
      knowsMemberEpochs: true,
    };
    const codes = { retry: ErrorCode.COORDINATOR_NOT_AVAILABLE, knowsAbortable: version >= 4 };
    const topics = await commitTopics(request.topics, services, (offsets) => {
      checkGroupId(request.groupId);
      return inGroupShard(services, request.groupId, (shard) => {
        checkEnrolment(services, shard.context.log.leader, request, codes);
        return commitOffsets(shard, commit, offsets);
      });
    });
    return { topics };
  },
});
