/** Every served API and version, through a real broker's socket and handlers. */
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { controlCluster } from '../../../src/main/cluster/control.ts';
import { ApiVersionsApi } from '../../../src/main/protocol/generated/api-versions.ts';
import { FindCoordinatorApi } from '../../../src/main/protocol/generated/find-coordinator.ts';
import { Reader } from '../../../src/main/protocol/reader.ts';
import { encodeRequestFrame, type WireClient } from '../../support/wire-client.ts';
import { openCluster } from '../cluster.ts';
import { mutateBytes } from '../mutate.ts';
import { type AnyApi, encodeBody, loadCodecs, shapeOf } from '../request-shapes.ts';
import { Actor } from '../request-values.ts';
import type { Target } from '../target.ts';

/** Their own fields say how long they may wait, and a Produce with acks=0 gets no reply at all. */
const MAY_WAIT = new Set(['Produce', 'Fetch', 'JoinGroup', 'SyncGroup', 'DeleteRecords', 'WriteTxnMarkers']);
/** They build the state that the others act on. */
const FREQUENT = /^(Produce|JoinGroup|SyncGroup|ConsumerGroupHeartbeat|InitProducerId|AddPartitionsToTxn)$/;
const PATIENT_TURNS = 40;
const PAGE = { start: 0, limit: 100 };

export const requests: Target = {
  name: 'requests',
  casesInRound: 600,
  async open(round) {
    const { random, note } = round;
    const dataFolder = join(round.folder, 'a/b/data');
    const topics = [{ name: 't', partitions: 3 }, { name: 'u' }];
    let host = await openCluster(round, { dataFolder, brokers: random.pick([1, 1, 2]), topics });
    round.defer(() => host.close());
    const first = await host.connect(0);
    for (const keyType of [0, 1]) await first.request(FindCoordinatorApi, 3, { key: 'g0', keyType });
    const codecs = await loadCodecs();
    const served = (await first.request(ApiVersionsApi, 2, {})).apiKeys.flatMap((range) => {
      const entry = { ...range, api: codecs.find(({ key }) => key === range.apiKey)! };
      return Array<typeof entry>(FREQUENT.test(entry.api.name) ? 5 : 1).fill(entry);
    });
    const topicId = (name: string) => host.cluster.controller.image.topicNamed(name)?.id;
    const actors = [0, 1, 2].map((index) => new Actor(random, index, topicId));
    const clients = new Map<number, WireClient>();

    /** Null if the broker closed the connection, or rightly keeps the request waiting. */
    async function exchange(broker: number, frame: Buffer, mayWait: boolean) {
      const client = clients.get(broker) ?? (await host.connect(broker));
      client.write(frame);
      const state = { isSettled: false };
      const reply = client.nextFrame().catch(() => null);
      void reply.then(() => (state.isSettled = true));
      for (let turn = 0; turn < PATIENT_TURNS && !state.isSettled; turn++) await nextTurn();
      if (!state.isSettled && mayWait) client.close();
      else if (!state.isSettled) await host.clock.skip(31_000);
      if (await reply) clients.set(broker, client);
      else clients.delete(broker);
      return reply;
    }

    return {
      async feed() {
        const { api, minVersion, maxVersion } = random.pick(served)!;
        const version = random.between(Math.max(minVersion, api.versions.min), maxVersion);
        const actor = random.pick(actors)!;
        let [request, body]: [object, Buffer | null] = [{}, null];
        while (!body) body = encodeBody(api, version, (request = actor.request(shapeOf(api, version))));
        const sound = frameOf(api, version, body);
        const isGarbled = random.chance(0.15);
        const frame = isGarbled ? withSize(mutateBytes(random, sound.subarray(4))) : sound;
        note(isGarbled ? frame : { api: api.name, version, request });

        let isAnswered = false;
        for (const { id } of host.cluster.nodes) {
          const reply = await exchange(id, frame, isGarbled || MAY_WAIT.has(api.name));
          isAnswered ||= reply !== null;
          if (reply && !isGarbled) actor.learn(decode(api, version, reply));
        }
        if (random.chance(0.01)) await host.clock.skip(random.pick([1000, 16_000, 61_000]));
        host.checkLog();
        return isAnswered;
      },
      async finish() {
        for (const name of ['before-restart', 'after-restart']) {
          note(`The check ${name}`);
          await host.clock.skip(31_000);
          await host.checkServing(name);
          const control = controlCluster(host.cluster);
          // What the window would show of it.
          structuredClone([control.overview(), control.groups(PAGE), control.transactions(PAGE)]);
          if (name === 'after-restart') return;
          if (random.chance(0.5)) await host.cluster.abandon().then(() => host.close().catch(() => {}));
          else await host.close();
          host = await openCluster(round, { dataFolder });
        }
      },
    };
  },
};

function frameOf(api: AnyApi, version: number, body: Buffer) {
  return encodeRequestFrame({ ...api, writeRequest: (writer) => writer.bytes(body) }, version, 1, {});
}

function withSize(request: Buffer) {
  const frame = Buffer.concat([Buffer.alloc(4), request]);
  frame.writeInt32BE(request.length);
  return frame;
}

function decode(api: AnyApi, version: number, reply: Buffer) {
  const reader = new Reader(reply);
  reader.int32();
  if (version >= api.firstFlexibleVersion && api.key !== ApiVersionsApi.key) reader.skipTaggedFields();
  const response = api.readResponse(reader, version);
  assert.equal(reader.remaining, 0);
  return response;
}
