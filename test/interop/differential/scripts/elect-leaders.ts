import {
  ElectLeadersApi,
  type ElectLeadersRequest,
  type ElectLeadersResponse,
} from '../../../../src/main/protocol/generated/elect-leaders.ts';
import { script, type Scenario } from '../stage.ts';

const PREFERRED = 0;
const UNCLEAN = 1;

/** A null list asks for every partition of every topic. */
function electing(
  electionType: number,
  partitions: number[] | null,
): Scenario<ElectLeadersRequest, ElectLeadersResponse> {
  return async (stage) => {
    await stage.createTopic(2);
    const reply = await stage.ask({
      // Version 0 knows only preferred elections.
      electionType: stage.version > 0 ? electionType : PREFERRED,
      topicPartitions: partitions && [{ topic: stage.topic, partitions }],
    });
    // Other scenarios' topics differ between the brokers.
    const replicaElectionResults = reply.replicaElectionResults.filter(({ topic }) => topic === stage.topic);
    return { ...reply, replicaElectionResults };
  };
}

export const electLeaders = script(ElectLeadersApi, {
  'a preferred leader that leads': electing(PREFERRED, [0, 1]),
  'an unclean election with a leader': electing(UNCLEAN, [0]),
  'every partition': electing(PREFERRED, null),
  'every partition, unclean': electing(UNCLEAN, null),
  'no partitions': electing(PREFERRED, []),
  'repeated and unknown partitions': electing(PREFERRED, [0, 0, 2, -1]),
  'an unknown kind of election': electing(7, [0]),
  'no topics': (stage) => stage.ask({ topicPartitions: [] }),
  'an unknown topic': (stage) => stage.ask({ topicPartitions: [{ topic: stage.topic, partitions: [0] }] }),
});
