import { isInternalTopic } from '../../../shared/topic-name.ts';
import { internalTopicRefusal } from '../../coordinator/internal-topics.ts';
import { ErrorCode } from '../../protocol/error-code.ts';
import { DeleteRecordsApi } from '../../protocol/generated/delete-records.ts';
import { errorFields, orRefusal, Refusal } from '../../protocol/refusal.ts';
import type { Leader } from '../../replication/leader.ts';
import { waitOnReplicas } from '../../replication/wait-on-replicas.ts';
import { defineApi } from '../api.ts';

const HIGH_WATERMARK = -1n;

interface Deletion {
  leader: Leader;
  offset: bigint;
}

export const deleteRecords = defineApi(DeleteRecordsApi, {
  versions: { min: 0, max: 2 },
  async handle(request, { controller, replicas, clock }, { signal }) {
    const topics = request.topics
      .filter(({ partitions }) => partitions.length > 0)
      .map(({ name, partitions }) => ({
        name,
        // As in Kafka, the last entry for a partition counts.
        partitions: [
          ...new Map(partitions.map(({ partitionIndex, offset }) => [partitionIndex, offset])),
        ].map(([partitionIndex, offset]) => ({
          partitionIndex,
          deletion: orRefusal(() =>
            begin(replicas.requireLeader(controller.requireTopic(name), partitionIndex), offset),
          ),
        })),
      }));
    const begun = topics.flatMap(({ partitions }) =>
      partitions.flatMap(({ deletion }) => (deletion instanceof Refusal ? [] : [deletion])),
    );
    const isDone = (): boolean =>
      begun.every((deletion) => outcomeOf(deletion).errorCode !== ErrorCode.REQUEST_TIMED_OUT);
    if (!isDone()) {
      await waitOnReplicas(
        begun.map(({ leader }) => leader.replica),
        isDone,
        { clock, timeoutMs: request.timeoutMs, signal },
      );
    }
    return {
      topics: topics.map(({ name, partitions }) => ({
        name,
        partitions: partitions.map(({ partitionIndex, deletion }) => ({
          partitionIndex,
          ...outcomeOf(deletion),
        })),
      })),
    };
  },
});

function begin(leader: Leader, asked: bigint): Deletion {
  const { name, log, highWatermark, identity } = leader.replica;
  if (isInternalTopic(identity.topic)) throw internalTopicRefusal(identity.topic);
  if (log.config.compact && !log.config.delete) {
    throw new Refusal(ErrorCode.POLICY_VIOLATION, `The cleanup.policy of ${name} does not include delete.`);
  }
  const offset = asked === HIGH_WATERMARK ? highWatermark : asked;
  if (offset < 0n || offset > highWatermark) {
    throw new Refusal(ErrorCode.OFFSET_OUT_OF_RANGE, `The high watermark of ${name} is ${highWatermark}.`);
  }
  leader.deleteBelow(offset);
  return { leader, offset };
}

function outcomeOf(deletion: Deletion | Refusal): { errorCode: ErrorCode; lowWatermark: bigint } {
  if (deletion instanceof Refusal) return { ...errorFields(deletion), lowWatermark: -1n };
  if (!deletion.leader.isCurrent) return { errorCode: ErrorCode.NOT_LEADER_OR_FOLLOWER, lowWatermark: -1n };
  const { lowWatermark } = deletion.leader;
  return {
    errorCode: lowWatermark >= deletion.offset ? ErrorCode.NONE : ErrorCode.REQUEST_TIMED_OUT,
    lowWatermark,
  };
}
