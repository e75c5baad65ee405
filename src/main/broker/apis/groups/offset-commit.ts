import { commitOffsets } from '../../../groups/offsets.ts';
import { OffsetCommitApi } from '../../../protocol/generated/offset-commit.ts';
import { defineApi } from '../../api.ts';
import { inGroupShard } from '../../coordinated.ts';
import { commitTopics } from './commit-topics.ts';

export const offsetCommit = defineApi(OffsetCommitApi, {
  versions: { min: 2, max: 9 },
  async handle(request, services, { version }) {
    const commit = {
      ...request,
      generationId: request.generationIdOrMemberEpoch,
      retentionMs: request.retentionTimeMs,
      isTransactional: false,
      knowsMemberEpochs: version >= 9,
    };
    const topics = await commitTopics(request.topics, services, (offsets) =>
      inGroupShard(services, request.groupId, (shard) => commitOffsets(shard, commit, offsets)),
    );
    return { topics };
  },
});
