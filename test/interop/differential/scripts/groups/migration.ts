import type { Draft } from '../../../../../src/main/protocol/api-codec.ts';
import { ConsumerGroupHeartbeatApi } from '../../../../../src/main/protocol/generated/consumer-group-heartbeat.ts';
import {
  JoinGroupApi,
  type JoinGroupRequest,
} from '../../../../../src/main/protocol/generated/join-group.ts';
import {
  ClassicMember,
  loneMember,
  secondArrives,
  share,
  STATIC_PAIR,
  subscription,
} from '../../cast/classic-member.ts';
import { Consumer, loneConsumer, untilCoordinatorSees } from '../../cast/consumer.ts';
import { describeClassic, describeConsumers, fetchOffsets, offsetsOf } from '../../cast/group-calls.ts';
import { noteGroupRecords } from '../../cast/internal-records.ts';
import { script, type Stage } from '../../stage.ts';

/** Groups that change protocol, or have members of both. */

const owning = (stage: Stage, ...owned: number[]) => ({
  protocols: [{ name: 'range', metadata: subscription([stage.topic], owned) }],
});

/** A classic member with partition 0, joined by a KIP-848 member that is to have it. */
async function upgraded(stage: Stage, habits: Draft<JoinGroupRequest> = {}) {
  const old = await loneMember(stage, habits);
  await untilCoordinatorSees(stage, 2);
  const modern = new Consumer(stage, 'modern');
  await modern.join();
  return { old, modern };
}

/** A KIP-848 member with partition 0, and a classic one with partition 1. */
async function mixed(stage: Stage) {
  const modern = await loneConsumer(stage);
  const old = await ClassicMember.connect(stage, 'old');
  await old.join();
  await old.sync();
  await modern.beat();
  await old.heartbeat();
  await modern.acknowledge();
  await old.heartbeat();
  await old.join();
  await old.sync();
  await old.heartbeat();
  return { old, modern };
}

export const migration = script(ConsumerGroupHeartbeatApi, {
  async 'an empty classic group becomes a KIP-848 group, and back'(stage) {
    const old = await loneMember(stage);
    await untilCoordinatorSees(stage, 2);
    await old.commit();
    await old.leave();
    const modern = new Consumer(stage, 'modern');
    await modern.beat({ memberEpoch: 1 });
    await modern.join();
    await noteGroupRecords(stage);
    await modern.beat({ memberEpoch: -1 });
    const next = await ClassicMember.connect(stage, 'next');
    await next.join();
    await next.sync([next]);
    await fetchOffsets(stage);
    await noteGroupRecords(stage);
  },
  async 'a classic member that an empty KIP-848 group does not know'(stage) {
    await (await loneConsumer(stage)).beat({ memberEpoch: -1 });
    await (await ClassicMember.connect(stage, 'old')).join({ memberId: 'stranger' });
  },
  async 'an upgrade with a cooperative member'(stage) {
    const { old, modern } = await upgraded(stage);
    await describeConsumers(stage);
    await noteGroupRecords(stage);
    await old.heartbeat();
    await old.commit();
    await old.join(owning(stage, 0));
    await old.sync();
    await old.heartbeat();
    await modern.beat();
    await old.join(owning(stage));
    await old.sync();
    await modern.beat();
    await describeConsumers(stage);
    await noteGroupRecords(stage);
  },
  async 'an upgrade while a member has yet to give up a partition'(stage) {
    await loneMember(stage, owning(stage, 0, 1));
    await untilCoordinatorSees(stage, 2);
    await new Consumer(stage, 'modern').join({ memberId: '~last' });
  },
  async 'an upgrade while a join is held'(stage) {
    stage.needs(JoinGroupApi, 4);
    await loneMember(stage);
    await untilCoordinatorSees(stage, 2);
    const { joined } = await secondArrives(stage);
    await Promise.all([new Consumer(stage, 'modern').join({ subscribedTopicNames: [] }), joined]);
  },
  async 'a group that is not one of consumers'(stage) {
    await (await upgraded(stage, { protocolType: 'connect' })).old.heartbeat();
  },
  async 'a group whose subscriptions cannot be read'(stage) {
    await (await upgraded(stage, { protocols: [{ name: 'range', metadata: Buffer.of(1) }] })).old.heartbeat();
  },
  async 'a group whose assignor passes data of its own'(stage) {
    const old = await ClassicMember.connect(stage, 'old');
    await old.join();
    await old.sync([], {
      assignments: [{ ...old.claim, assignment: share(stage.topic, [0], Buffer.of(1)) }],
    });
    await new Consumer(stage, 'modern').join();
  },
  async 'a heartbeat with an epoch in a running classic group'(stage) {
    const old = await loneMember(stage);
    await new Consumer(stage, 'modern').beat({ memberEpoch: 1 });
    await old.heartbeat();
    await describeClassic(stage);
  },
  async 'a classic member in a KIP-848 group'(stage) {
    const { old } = await mixed(stage);
    await describeConsumers(stage);
    await noteGroupRecords(stage);
    await old.commit();
    await old.leave();
    await describeConsumers(stage);
  },
  async 'wrong classic requests in a KIP-848 group'(stage) {
    const { old, modern } = await mixed(stage);
    for (const claim of [
      { generationId: 2 },
      { generationId: 9 },
      { memberId: 'stranger' },
      { memberId: modern.memberId },
    ]) {
      await old.heartbeat(claim);
      await old.sync([], claim);
    }
    await old.sync([], { protocolName: 'other' });
    for (const epoch of [2, 9]) {
      await old.commit({ generationIdOrMemberEpoch: epoch, topics: offsetsOf(stage.topic, 1n, [1]) });
    }
    const other = await ClassicMember.connect(stage, 'other');
    await other.join({ protocolType: 'connect' });
    await other.join({ protocols: [{ name: 'other', metadata: subscription([stage.topic]) }] });
    await other.join({ protocols: [] });
  },
  async 'a classic commit from the generation before'(stage) {
    const { old } = await mixed(stage);
    const before = old.claim;
    await new Consumer(stage, 'idle').join({ subscribedTopicNames: ['unknown'] });
    await old.join(owning(stage, 1));
    await old.commit({ ...before, topics: offsetsOf(stage.topic, 1n, [1]) });
  },
  async 'a downgrade when the last KIP-848 member leaves'(stage) {
    const { old, modern } = await mixed(stage);
    await modern.beat({ memberEpoch: -1 });
    await noteGroupRecords(stage);
    await describeClassic(stage);
    await old.heartbeat();
    await old.join();
    await old.sync([old]);
    await describeConsumers(stage);
  },
  async 'a static member that restarts under KIP-848'(stage) {
    const old = await loneMember(stage, STATIC_PAIR[0]);
    await untilCoordinatorSees(stage, 2);
    await new Consumer(stage, 'modern', { instanceId: 'first' }).join();
    await old.heartbeat();
    await describeConsumers(stage);
  },
  async 'a static member that restarts under the classic protocol'(stage) {
    const modern = await loneConsumer(stage, { instanceId: 'first', serverAssignor: null });
    await modern.beat({ memberEpoch: -2 });
    const old = await ClassicMember.connect(stage, 'old', STATIC_PAIR[0]);
    await old.join();
    await describeClassic(stage);
    await old.sync();
    await old.heartbeat();
  },
});
