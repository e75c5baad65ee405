import { requirePartition } from '../../controller/metadata-image.ts';
import { ErrorCode } from '../../protocol/error-code.ts';
import { ElectLeadersApi } from '../../protocol/generated/elect-leaders.ts';
import { errorFields, orRefusal, Refusal } from '../../protocol/refusal.ts';
import { defineApi } from '../api.ts';

const ELECTION_TYPES = ['preferred', 'unclean'] as const;

export const electLeaders = defineApi(ElectLeadersApi, {
  versions: { min: 0, max: 2 },
  async handle({ electionType, topicPartitions }, { controller }) {
    const type = ELECTION_TYPES[electionType];
    const asked =
      topicPartitions ??
      [...controller.image.topics()].map(({ name, partitions }) => ({
        topic: name,
        partitions: [...partitions.keys()],
      }));
    const replicaElectionResults = asked.map(({ topic, partitions }) => ({
      topic,
      partitionResult: partitions
        .map((partitionId) => {
          const outcome = orRefusal(() => {
            if (!type) {
              throw new Refusal(ErrorCode.INVALID_REQUEST, `Election type ${electionType} is unknown.`);
            }
            controller.leadership.elect(requirePartition(controller.requireTopic(topic), partitionId), type);
          });
          return { partitionId, ...errorFields(outcome) };
        })
        // Whoever asks for all partitions hears only of those that needed an election.
        .filter(({ errorCode }) => topicPartitions !== null || errorCode !== ErrorCode.ELECTION_NOT_NEEDED),
    }));
    await controller.synced();
    return { errorCode: type ? ErrorCode.NONE : ErrorCode.INVALID_REQUEST, replicaElectionResults };
  },
});
