import { ConsumerGroupDescribeApi } from '../../../../../src/main/protocol/generated/consumer-group-describe.ts';
import { DeleteGroupsApi } from '../../../../../src/main/protocol/generated/delete-groups.ts';
import { DescribeGroupsApi } from '../../../../../src/main/protocol/generated/describe-groups.ts';
import { ListGroupsApi } from '../../../../../src/main/protocol/generated/list-groups.ts';
import { ClassicMember, loneMember, stablePair, STATIC_PAIR } from '../../cast/classic-member.ts';
import { Consumer, consumerPair, loneConsumer } from '../../cast/consumer.ts';
import { commit, deleteGroup, fetchOffsets, listOwnGroups } from '../../cast/group-calls.ts';
import { noteGroupRecords } from '../../cast/internal-records.ts';
import { readyProducer } from '../../cast/producer.ts';
import { type Scenario, script, type Stage } from '../../stage.ts';

const STATE_FILTERS = [[], ['Stable'], [' stable '], ['EMPTY', 'Reconciling'], ['unknown']];
const TYPE_FILTERS = [['classic'], ['Consumer'], [' classic '], ['share'], ['unknown']];

async function listByEachFilter(stage: Stage) {
  for (const statesFilter of STATE_FILTERS) await listOwnGroups(stage, { statesFilter });
  for (const typesFilter of TYPE_FILTERS) await listOwnGroups(stage, { typesFilter });
}

export const listGroups = script(ListGroupsApi, {
  async 'a classic group'(stage) {
    const a = await loneMember(stage);
    await listByEachFilter(stage);
    await a.leave();
    await listByEachFilter(stage);
  },
  async 'a KIP-848 group'(stage) {
    const a = await loneConsumer(stage);
    await listByEachFilter(stage);
    await new Consumer(stage, 'b').join();
    await listByEachFilter(stage);
    await a.beat({ memberEpoch: -1 });
    await listOwnGroups(stage);
  },
  async 'a group that only stores offsets'(stage) {
    await stage.createTopic();
    await commit(stage);
    await listOwnGroups(stage);
  },
});

/** The scenario's group twice, an unknown one and none, with and without the operations allowed on them. */
function describing(setScene: Scenario): Scenario {
  return async (stage) => {
    await setScene(stage);
    const ids = [stage.topic, 'unknown', stage.topic];
    for (const includeAuthorizedOperations of [false, true]) {
      for (const groups of [ids, []]) {
        await stage.call(stage.api, { groups, groupIds: groups, includeAuthorizedOperations });
      }
    }
  };
}

const DESCRIPTIONS = {
  'a classic group': describing((stage) => stablePair(stage, STATIC_PAIR[0])),
  'a KIP-848 group': describing((stage) => consumerPair(stage, { instanceId: 'first', rackId: 'east' })),
};

export const describeGroups = script(DescribeGroupsApi, DESCRIPTIONS);

export const consumerGroupDescribe = script(ConsumerGroupDescribeApi, {
  ...DESCRIPTIONS,
  'an empty group id': (stage) => stage.ask({ groupIds: [''] }),
});

export const deleteGroups = script(DeleteGroupsApi, {
  'unknown groups': (stage) => stage.ask({ groupsNames: [stage.topic, 'unknown', stage.topic] }),
  'no groups': (stage) => stage.ask({ groupsNames: [] }),
  async 'a classic group, in use and then empty'(stage) {
    const a = await loneMember(stage);
    await a.commit();
    await deleteGroup(stage);
    await a.leave();
    await deleteGroup(stage);
    await deleteGroup(stage);
    await fetchOffsets(stage);
    await noteGroupRecords(stage);
    await (await ClassicMember.connect(stage, 'b')).join();
  },
  async 'a KIP-848 group, in use and then empty'(stage) {
    const a = await loneConsumer(stage);
    await a.commit();
    await deleteGroup(stage);
    await a.beat({ memberEpoch: -1 });
    await deleteGroup(stage);
    await fetchOffsets(stage);
    await noteGroupRecords(stage);
    await a.join();
  },
  async 'a group with offsets in an open transaction'(stage) {
    const producer = await readyProducer(stage);
    await producer.addOffsets();
    await producer.commitOffsets();
    await deleteGroup(stage);
    await producer.end(true);
    await fetchOffsets(stage);
  },
});
