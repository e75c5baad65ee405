import { expect, type Page } from '@playwright/test';
import kafkajs from 'kafkajs';
import { JoinGroupApi } from '../../../src/main/protocol/generated/join-group.ts';
import { SyncGroupApi } from '../../../src/main/protocol/generated/sync-group.ts';
import type { Clients } from '../client-steps.ts';
import { commitOverWire, coordinatorOf } from '../group-steps.ts';
import { appOf, produce } from '../steps.ts';
import { MARKUP, MARKUP_TOPIC } from './markup.ts';

const LONGER_THAN_A_TOUR_MS = 1_800_000;

/** The sample data, and something for each screen that it leaves empty. */
export async function fill(page: Page, clients: Clients) {
  const app = await appOf(page);
  await app['cluster.addSampleData']({});
  await clients.createTopic(MARKUP_TOPIC, 1, { 'max.message.bytes': '1000' });
  const message = {
    key: MARKUP.key,
    value: MARKUP.value,
    headers: { [MARKUP.headerName]: MARKUP.headerValue },
  };
  await produce(page, MARKUP_TOPIC, [[message]]);
  await app['snapshots.save']({ name: 'before-the-bug', replace: false });
  await clients.begin(MARKUP.transaction, MARKUP_TOPIC, [message]);

  const producer = await clients.producer(MARKUP.client);
  const tooLarge = { topic: MARKUP_TOPIC, messages: [{ value: 'x'.repeat(2000) }] };
  await expect(producer.send(tooLarge)).rejects.toThrow();
  await joinAsStaticMember(clients);
  return app;
}

/** By hand, as kafkajs has no instance ids. */
async function joinAsStaticMember(clients: Clients) {
  const { MemberMetadata, MemberAssignment } = kafkajs.AssignerProtocol;
  const [topics, userData] = [[MARKUP_TOPIC, 'orders'], Buffer.alloc(0)];
  const member = { groupId: MARKUP.group, groupInstanceId: MARKUP.instance };
  const wires = await clients.wires();
  await commitOverWire(wires, MARKUP.group, MARKUP_TOPIC, [0]);
  await commitOverWire(wires, MARKUP.group, 'orders', [10, 20, 30]);
  const coordinator = await coordinatorOf(wires, MARKUP.group);
  const { memberId, generationId } = await coordinator.request(JoinGroupApi, 5, {
    ...member,
    sessionTimeoutMs: LONGER_THAN_A_TOUR_MS,
    rebalanceTimeoutMs: LONGER_THAN_A_TOUR_MS,
    protocolType: 'consumer',
    protocols: [{ name: 'range', metadata: MemberMetadata.encode({ version: 0, topics, userData }) }],
  });
  const assignment = MemberAssignment.encode({
    version: 0,
    assignment: { [MARKUP_TOPIC]: [0], orders: [0, 1, 2] },
    userData,
  });
  const synced = await coordinator.request(SyncGroupApi, 3, {
    ...member,
    memberId,
    generationId,
    assignments: [{ memberId, assignment }],
  });
  expect(synced.errorCode).toBe(0);
}
