import type { NewOffset } from '../../../groups/offsets.ts';
import type { Draft } from '../../../protocol/api-codec.ts';
import type {
  OffsetCommitRequestTopic,
  OffsetCommitResponseTopic,
} from '../../../protocol/generated/offset-commit.ts';
import { awaitOrRefusal, errorFields, Refusal } from '../../../protocol/refusal.ts';
import { type Services } from '../../api.ts';
import { topicOfPartition } from '../../coordinated.ts';

/** For both kinds of commit: passes on the offsets whose partitions exist, and answers for every one. */
export async function commitTopics(
  topics: readonly OffsetCommitRequestTopic[],
  services: Services,
  commit: (offsets: NewOffset[]) => Promise<(Refusal | null)[]>,
): Promise<Draft<OffsetCommitResponseTopic>[]> {
  const offsets: NewOffset[] = [];
  const places = topics.map(({ name, partitions }) =>
    partitions.map(({ partitionIndex, committedOffset, committedLeaderEpoch, committedMetadata }) => {
      const topic = topicOfPartition(services, name, partitionIndex);
      if (topic instanceof Refusal) return topic;
      offsets.push({
        topic: name,
        topicId: topic.id,
        partition: partitionIndex,
        offset: committedOffset,
        leaderEpoch: committedLeaderEpoch,
        metadata: committedMetadata ?? '',
      });
      return offsets.length - 1;
    }),
  );
  const outcomes = offsets.length === 0 ? [] : await awaitOrRefusal(() => commit(offsets));
  return topics.map(({ name, partitions }, topicAt) => ({
    name,
    partitions: partitions.map(({ partitionIndex }, at) => {
      const place = places[topicAt]?.[at];
      if (typeof place !== 'number') return { partitionIndex, ...errorFields(place) };
      return { partitionIndex, ...errorFields(outcomes instanceof Refusal ? outcomes : outcomes[place]) };
    }),
  }));
}
