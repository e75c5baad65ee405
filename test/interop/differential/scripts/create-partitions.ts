import type { Draft } from '../../../../src/main/protocol/api-codec.ts';
import {
  CreatePartitionsApi,
  type CreatePartitionsRequest,
  type CreatePartitionsResponse,
  type CreatePartitionsTopic,
} from '../../../../src/main/protocol/generated/create-partitions.ts';
import { script, TIMEOUT_MS, type Scenario } from '../stage.ts';

/** A request for each list of changes, to a topic that starts with two partitions. */
function growing(
  requests: Draft<CreatePartitionsTopic>[][],
  validateOnly = false,
): Scenario<CreatePartitionsRequest, CreatePartitionsResponse> {
  return async (stage) => {
    await stage.createTopic(2);
    const replies = requests.map((changes) => {
      const topics = changes.map((change) => ({ name: stage.topic, assignments: null, ...change }));
      return stage.ask({ topics, validateOnly, timeoutMs: TIMEOUT_MS });
    });
    return Promise.all(replies);
  };
}

function onto(count: number, ...brokerLists: number[][]) {
  return [{ count, assignments: brokerLists.map((brokerIds) => ({ brokerIds })) }];
}

export const createPartitions = script(CreatePartitionsApi, {
  async 'a higher count'(stage) {
    const replies = await growing([[{ count: 4 }]])(stage);
    await stage.untilLed(4);
    return { replies, partitions: await stage.listEnds(5) };
  },
  'only validating': growing([[{ count: 3 }], [{ count: 3 }], [{ count: 2 }]], true),
  'counts that are no higher': growing([2, 1, 0, -1].map((count) => [{ count }])),
  'an assignment': growing([onto(4, [0], [0]), [{ count: 4 }]]),
  'bad assignments': growing([
    onto(3),
    onto(4, [0]),
    onto(3, [0], [0]),
    onto(3, []),
    onto(3, [7]),
    onto(3, [0, 0]),
  ]),
  'a topic listed twice': growing([[{ count: 3 }, { count: 4 }]]),
  'an unknown topic': growing([[{ name: 'absent', count: 3 }]]),
});
