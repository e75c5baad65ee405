import { DescribeGroupsApi } from '../../../../../src/main/protocol/generated/describe-groups.ts';
import { HeartbeatApi } from '../../../../../src/main/protocol/generated/heartbeat.ts';
import { JoinGroupApi } from '../../../../../src/main/protocol/generated/join-group.ts';
import { LeaveGroupApi } from '../../../../../src/main/protocol/generated/leave-group.ts';
import { SyncGroupApi } from '../../../../../src/main/protocol/generated/sync-group.ts';
import {
  ClassicMember,
  joinedPair,
  loneMember,
  secondArrives,
  stablePair,
  STATIC_PAIR,
} from '../../cast/classic-member.ts';
import { consumerPair } from '../../cast/consumer.ts';
import { describeClassic, describeConsumers, untilClassic } from '../../cast/group-calls.ts';
import { noteGroupRecords } from '../../cast/internal-records.ts';
import { script } from '../../stage.ts';

/** What a member of a classic group sends once it has joined. */

const STRANGERS = [{ groupId: '' }, { groupId: 'unknown' }, { memberId: '' }, { memberId: 'stranger' }];
const WRONG_CLAIMS = [...STRANGERS, { generationId: -1 }, { generationId: 0 }, { generationId: 9 }];

export const syncGroup = script(SyncGroupApi, {
  async 'wrong claims'(stage) {
    const a = await loneMember(stage);
    for (const claim of WRONG_CLAIMS) await a.sync([], claim);
  },
  async 'wrong protocols'(stage) {
    const a = await loneMember(stage);
    for (const name of ['other', null]) {
      await a.sync([], { protocolType: name });
      await a.sync([], { protocolName: name });
    }
  },
  async 'a member that the leader passes over, and a stranger that it names'(stage) {
    const { a, b } = await joinedPair(stage);
    const stranger = await ClassicMember.connect(stage, 'c');
    await Promise.all([b.sync(), a.sync([a, stranger])]);
    await describeClassic(stage);
  },
  async 'a second assignment in one generation'(stage) {
    const { a, b } = await stablePair(stage);
    await a.sync([b, a]);
    await b.sync([b, a]);
  },
  async 'during a rebalance'(stage) {
    const a = await loneMember(stage);
    const { joined } = await secondArrives(stage);
    await a.sync([a]);
    await Promise.all([a.join(), joined]);
  },
  async 'a leader that leaves before it assigns'(stage) {
    const { a, b } = await joinedPair(stage);
    await Promise.all([b.sync(), a.leave()]);
    await describeClassic(stage);
    await b.join();
  },
  async 'a rebalance that begins before the last has ended'(stage) {
    const { a, b } = await joinedPair(stage);
    await b.leave();
    await stage.call(
      DescribeGroupsApi,
      { groups: [stage.topic] },
      {
        view: ({ groups }) =>
          groups[0]!.members.map(({ memberAssignment }) => ({ isAssigned: memberAssignment.length > 0 })),
      },
    );
    await a.join();
  },
  async 'a leader that never syncs'(stage) {
    stage.needs(JoinGroupApi, 1);
    const a = await ClassicMember.connect(stage, 'a', { rebalanceTimeoutMs: 100 });
    await a.join();
    await untilClassic(stage, 'Empty', 0);
    await a.sync([a]);
    await noteGroupRecords(stage);
  },
});

export const heartbeat = script(HeartbeatApi, {
  async 'wrong claims'(stage) {
    const a = await loneMember(stage);
    for (const claim of WRONG_CLAIMS) await a.heartbeat(claim);
  },
  async 'in each state'(stage) {
    const a = await loneMember(stage);
    await a.heartbeat();
    const { b, joined } = await secondArrives(stage);
    await a.heartbeat();
    await Promise.all([a.join(), joined]);
    await a.heartbeat();
    await a.leave();
    await b.heartbeat();
    await b.leave();
    await b.heartbeat();
  },
  async 'after the session has ended'(stage) {
    const a = await ClassicMember.connect(stage, 'a');
    await a.join();
    await a.sync([a]);
    await a.join({ sessionTimeoutMs: 100 });
    await untilClassic(stage, 'Empty', 0);
    await a.heartbeat();
    await noteGroupRecords(stage);
  },
  async 'instance ids that do not go with the member id'(stage) {
    const { b } = await stablePair(stage, ...STATIC_PAIR);
    for (const groupInstanceId of ['first', 'unknown', null]) await b.heartbeat({ groupInstanceId });
  },
});

export const leaveGroup = script(LeaveGroupApi, {
  async strangers(stage) {
    const a = await loneMember(stage);
    for (const claim of STRANGERS) await a.leave({ ...claim, members: [{ ...a.claim, ...claim }] });
    await a.heartbeat();
  },
  async 'the leader, then the last member, twice'(stage) {
    const { a, b } = await stablePair(stage);
    await a.leave();
    await b.join();
    await b.sync([b]);
    await b.leave();
    await b.leave();
    await describeClassic(stage);
    await noteGroupRecords(stage);
  },
  async 'a member that has only been given its id'(stage) {
    stage.needs(JoinGroupApi, 4);
    const a = await loneMember(stage);
    const b = await ClassicMember.connect(stage, 'b');
    await b.knock();
    await b.leave();
    await a.heartbeat();
    await b.knock();
  },
  async 'a member whose join is held'(stage) {
    stage.needs(JoinGroupApi, 4);
    const a = await loneMember(stage);
    const { b, joined } = await secondArrives(stage);
    await Promise.all([b.leave(), joined]);
    await a.join();
  },
  async 'static members, removed by an admin'(stage) {
    const { a, b } = await stablePair(stage, ...STATIC_PAIR);
    await a.leave({ members: [] });
    await a.leave({
      members: [{ groupInstanceId: 'unknown' }, { memberId: 'stranger', groupInstanceId: 'first' }],
    });
    await a.heartbeat();
    await a.leave({ members: [{ groupInstanceId: 'second', reason: 'retired' }] });
    await b.heartbeat();
    await a.heartbeat();
  },
  async 'KIP-848 members, removed by an admin'(stage) {
    stage.needs(LeaveGroupApi, 3);
    const { a, b } = await consumerPair(stage, { instanceId: 'first' });
    const members = [{ groupInstanceId: 'first' }, { memberId: b.memberId }, { memberId: 'stranger' }];
    await stage.call(LeaveGroupApi, { groupId: stage.topic, members });
    await a.beat();
    await describeConsumers(stage);
  },
});
