/** Names that a coordinator could take in, and then not write down or not recognise. */
import { expect, test } from 'vitest';
import { JoinGroupApi } from '../../src/main/protocol/generated/join-group.ts';
import { ListGroupsApi } from '../../src/main/protocol/generated/list-groups.ts';
import { commit, committed, coordinatedCluster } from '../support/group-calls.ts';
import { encodeRequestFrame } from '../support/wire-client.ts';
import { ClassicMember } from './members.ts';

/** Each byte that is not UTF-8 is read as a character of three. */
const STAND_IN = 'x'.repeat(11_000);
const JOIN = {
  groupId: 'g',
  sessionTimeoutMs: 6000,
  protocolType: 'consumer',
  protocols: [{ name: 'range' }],
};

function spoil(frame: Buffer) {
  const at = frame.indexOf(STAND_IN);
  return frame.fill(0xff, at, at + STAND_IN.length);
}

function withClientId(frame: Buffer, clientId: string) {
  const rest = frame.subarray(14 + frame.readInt16BE(12));
  const result = Buffer.concat([frame.subarray(0, 14), Buffer.from(clientId), rest]);
  result.writeInt32BE(result.length - 4);
  result.writeInt16BE(Buffer.byteLength(clientId), 12);
  return result;
}

test.each([
  ['group id', encodeRequestFrame(JoinGroupApi, 3, 1, { ...JOIN, groupId: STAND_IN })],
  ['protocol type', encodeRequestFrame(JoinGroupApi, 3, 1, { ...JOIN, protocolType: STAND_IN })],
  ['client id', withClientId(encodeRequestFrame(JoinGroupApi, 3, 1, JOIN), STAND_IN)],
])('a %s that would outgrow a string once decoded gets into no group', async (_, frame) => {
  const cluster = await coordinatedCluster({}, { brokers: 1 });
  const sender = await cluster.connectTo();
  sender.write(spoil(frame));
  await expect(sender.nextFrame()).rejects.toThrow();
  await cluster.skip(7000);
  expect((await cluster.client.request(ListGroupsApi, 5, {})).groups).toEqual([]);
  expect(cluster.control.refusals()[0]?.reason).toContain('not UTF-8');
});

test('a member id is not cut in the middle of a character', async () => {
  const cluster = await coordinatedCluster({}, { brokers: 1 });
  const member = new ClassicMember(await cluster.connectTo(), `x${'🪵'.repeat(600)}`);
  await member.join();
  expect(await member.sync([[member, [0]]])).toEqual([0]);
});

test("a negative partition is not another topic's", async () => {
  const cluster = await coordinatedCluster({}, { brokers: 1 });
  await cluster.control.createTopic({ name: 't-', partitions: 2 });
  const client = await cluster.connectTo();
  expect(await commit(client, 5n, { topic: 't-', partition: 1 })).toBe('NONE');
  expect(await committed(client, { topic: 't', partition: -1 })).toBe(-1n);
});
