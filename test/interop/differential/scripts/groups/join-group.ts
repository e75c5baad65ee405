import type { Draft } from '../../../../../src/main/protocol/api-codec.ts';
import {
  JoinGroupApi,
  type JoinGroupRequest,
} from '../../../../../src/main/protocol/generated/join-group.ts';
import { SyncGroupApi } from '../../../../../src/main/protocol/generated/sync-group.ts';
import {
  ClassicMember,
  joinedPair,
  loneMember,
  secondArrives,
  stablePair,
  STATIC_PAIR,
  subscription,
} from '../../cast/classic-member.ts';
import { describeClassic, untilClassic } from '../../cast/group-calls.ts';
import { noteGroupRecords } from '../../cast/internal-records.ts';
import { type Scenario, script } from '../../stage.ts';

const offering = (...names: string[]) => ({
  protocols: names.map((name) => ({ name, metadata: Buffer.from(name) })),
});

/** A first join, and then whether there is a group. */
function refused(request: Draft<JoinGroupRequest>): Scenario {
  return async (stage) => {
    await (await ClassicMember.connect(stage, 'a')).join(request);
    await describeClassic(stage);
  };
}

export const joinGroup = script(JoinGroupApi, {
  async 'a first member, step by step'(stage) {
    const a = await ClassicMember.connect(stage, 'a');
    await a.knock();
    await describeClassic(stage);
    await a.join();
    await describeClassic(stage);
    await a.sync([a]);
    await describeClassic(stage);
    await noteGroupRecords(stage);
  },
  'an empty group id': refused({ groupId: '' }),
  'a session that is too short': refused({ sessionTimeoutMs: 99 }),
  'a session that is too long': refused({ sessionTimeoutMs: 1_800_001 }),
  'no protocol type': refused({ protocolType: '' }),
  'no protocols': refused({ protocols: [] }),
  'a member of a group that does not exist': refused({ memberId: 'stranger' }),
  async 'joins that do not fit the group'(stage) {
    const a = await loneMember(stage);
    const b = await ClassicMember.connect(stage, 'b');
    for (const request of [
      { memberId: 'stranger' },
      { protocolType: 'connect' },
      offering('other'),
      offering(),
    ]) {
      await b.join(request);
    }
    await a.join(offering('other'));
    await a.join({ protocolType: 'connect' });
    await a.heartbeat();
  },
  async 'a second member'(stage) {
    const a = await loneMember(stage);
    const { b, joined } = await secondArrives(stage);
    await describeClassic(stage);
    await Promise.all([a.join(), joined]);
    await Promise.all([b.sync(), a.sync([a, b])]);
    await describeClassic(stage);
    await noteGroupRecords(stage);
  },
  async 'the vote on a protocol of any type'(stage) {
    const connect = { protocolType: 'connect' };
    await stablePair(
      stage,
      { ...connect, ...offering('x', 'y', 'z') },
      { ...connect, ...offering('w', 'y', 'z') },
    );
    await describeClassic(stage);
  },
  async 'joins repeated before the sync'(stage) {
    const { a, b } = await joinedPair(stage);
    await b.join();
    await a.join();
    await describeClassic(stage);
  },
  async 'a follower that joins again, unchanged'(stage) {
    const { a, b } = await stablePair(stage);
    await b.join();
    await a.heartbeat();
  },
  async 'a follower that joins again, changed'(stage) {
    const { a, b } = await stablePair(stage);
    const joined = b.join(offering('range'));
    await untilClassic(stage, 'PreparingRebalance', 2);
    await Promise.all([a.join(), joined]);
  },
  async 'a leader that joins again'(stage) {
    const { a, b } = await stablePair(stage);
    const joined = a.join();
    await untilClassic(stage, 'PreparingRebalance', 2);
    await Promise.all([b.join(), joined]);
  },
  async 'another protocol type in a group that has emptied'(stage) {
    await (await loneMember(stage)).leave();
    await (await ClassicMember.connect(stage, 'b', { protocolType: 'connect' })).join();
    await describeClassic(stage);
  },
  async 'a full group'(stage) {
    const a = await loneMember(stage);
    const joins = [];
    for (const name of ['b', 'c', 'd']) {
      joins.push((await ClassicMember.connect(stage, name)).join());
      await untilClassic(stage, 'PreparingRebalance', joins.length + 1);
    }
    await Promise.all([a.join(), ...joins]);
    await (await ClassicMember.connect(stage, 'e')).join();
  },
  async 'a member that misses the rebalance'(stage) {
    stage.needs(JoinGroupApi, 1);
    const hasty = { rebalanceTimeoutMs: 200 };
    const a = await ClassicMember.connect(stage, 'a', hasty);
    await a.join();
    await stage.peek(SyncGroupApi, { ...a.claim, protocolType: 'consumer', protocolName: 'range' });
    // On a slow machine the first member is dropped for its late sync, a generation earlier.
    await (
      await ClassicMember.connect(stage, 'b', hasty)
    ).join({}, (reply) => ({ ...reply, generationId: null }));
    await a.heartbeat();
  },
  async 'a static follower that restarts'(stage) {
    const { a, b } = await stablePair(stage, ...STATIC_PAIR);
    const successor = await ClassicMember.connect(stage, 'successor', STATIC_PAIR[1]);
    await successor.join();
    await successor.sync();
    await a.heartbeat();
    for (const act of ['heartbeat', 'sync', 'join', 'commit', 'leave'] as const) await b[act]();
    await describeClassic(stage);
    await noteGroupRecords(stage);
  },
  async 'a static leader that restarts'(stage) {
    const { b } = await stablePair(stage, ...STATIC_PAIR);
    const successor = await ClassicMember.connect(stage, 'successor', STATIC_PAIR[0]);
    await successor.join();
    await successor.sync();
    await b.heartbeat();
    await noteGroupRecords(stage);
  },
  async 'a static member that restarts with other topics'(stage) {
    const { a } = await stablePair(stage, ...STATIC_PAIR);
    const protocols = [{ name: 'range', metadata: subscription(['other']) }];
    await (await ClassicMember.connect(stage, 'successor', STATIC_PAIR[1])).join({ protocols });
    await a.heartbeat();
    await describeClassic(stage);
  },
  async 'a static member that restarts before the sync'(stage) {
    const { a } = await joinedPair(stage, ...STATIC_PAIR);
    const joined = (await ClassicMember.connect(stage, 'successor', STATIC_PAIR[1])).join();
    await untilClassic(stage, 'PreparingRebalance', 2);
    await Promise.all([a.join(), joined]);
  },
  async 'a static member that restarts while its join is held'(stage) {
    const a = await loneMember(stage, STATIC_PAIR[0]);
    const { joined } = await secondArrives(stage, STATIC_PAIR[1]);
    const rejoined = (await ClassicMember.connect(stage, 'successor', STATIC_PAIR[1])).join();
    await joined;
    await Promise.all([a.join(), rejoined]);
  },
  async 'instance ids that do not go with the member id'(stage) {
    const { b } = await stablePair(stage, ...STATIC_PAIR);
    for (const groupInstanceId of ['first', 'unknown', null]) await b.join({ groupInstanceId });
  },
});
