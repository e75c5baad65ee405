import { indexesByTopic } from '../../../format/partition-folder-name.ts';
import { ConsumerGroup } from '../../../groups/consumer/group.ts';
import type { CommittedOffset } from '../../../groups/offset-store.ts';
import { committedOffsets, fetchOffset } from '../../../groups/offsets.ts';
import type { GroupShard } from '../../../groups/shard.ts';
import type { Draft } from '../../../protocol/api-codec.ts';
import {
  OffsetFetchApi,
  type OffsetFetchRequestTopic,
  type OffsetFetchResponsePartition,
  type OffsetFetchResponseTopic,
} from '../../../protocol/generated/offset-fetch.ts';
import { awaitOrRefusal, errorFields, Refusal } from '../../../protocol/refusal.ts';
import { defineApi } from '../../api.ts';
import { inGroupShard } from '../../coordinated.ts';

interface Question {
  groupId: string;
  memberId: string | null;
  memberEpoch: number;
  /** Null for all that the group has committed. */
  topics: readonly OffsetFetchRequestTopic[] | null;
}

export const offsetFetch = defineApi(OffsetFetchApi, {
  versions: { min: 1, max: 9 },
  async handle({ groupId, topics, groups, requireStable }, services, { version }) {
    const ask = (question: Question): Promise<Draft<OffsetFetchResponseTopic>[] | Refusal> =>
      awaitOrRefusal(() =>
        inGroupShard(services, question.groupId, (shard) => answer(shard, question, requireStable)),
      );
    if (version >= 8) {
      const answers = groups.map(async (question) => {
        const outcome = await ask(question);
        return {
          groupId: question.groupId,
          ...errorFields(outcome),
          topics: outcome instanceof Refusal ? [] : outcome,
        };
      });
      return { groups: await Promise.all(answers) };
    }
    const outcome = await ask({ groupId, topics, memberId: null, memberEpoch: -1 });
    if (!(outcome instanceof Refusal)) return { topics: outcome };
    // Version 1 has no error code of its own.
    return version >= 2 ? errorFields(outcome) : { topics: answerEach(topics ?? [], () => outcome) };
  },
});

function answer(
  shard: GroupShard,
  question: Question,
  requireStable: boolean,
): Draft<OffsetFetchResponseTopic>[] {
  const { groupId: group, memberId, memberEpoch } = question;
  const found = shard.find(group);
  if (found instanceof ConsumerGroup) found.checkFetch(memberId, memberEpoch);
  const topics =
    question.topics ??
    [...indexesByTopic(committedOffsets(shard, group))].map(([name, partitionIndexes]) => ({
      name,
      partitionIndexes,
    }));
  return answerEach(topics, (topic, partition) =>
    fetchOffset(shard, { group, topic, partition }, requireStable),
  );
}

function answerEach(
  topics: readonly OffsetFetchRequestTopic[],
  find: (topic: string, partition: number) => CommittedOffset | Refusal | null,
): Draft<OffsetFetchResponseTopic>[] {
  return topics.map(({ name, partitionIndexes }) => ({
    name,
    partitions: partitionIndexes.map((partitionIndex) => ({
      partitionIndex,
      ...fieldsOf(find(name, partitionIndex)),
    })),
  }));
}

/** No commit is offset -1 and no error, which leaves the choice to `auto.offset.reset`. */
function fieldsOf(found: CommittedOffset | Refusal | null): Draft<OffsetFetchResponsePartition> {
  if (found === null || found instanceof Refusal) return { committedOffset: -1n, ...errorFields(found) };
  return { committedOffset: found.offset, committedLeaderEpoch: found.leaderEpoch, metadata: found.metadata };
}
