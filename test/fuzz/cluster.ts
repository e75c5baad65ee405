/** A cluster on this thread that lives for a round, and the check that it still serves. */
import assert from 'node:assert/strict';
import { hostCluster } from '../../src/main/cluster/host.ts';
import { FileCache } from '../../src/main/system/file-cache.ts';
import { realDisk } from '../../src/main/system/real-disk.ts';
import { Random } from '../simulation/random.ts';
import { batchOf } from '../support/batches.ts';
import { consumeAll, createTopic, produce } from '../support/kafka-calls.ts';
import { skippingClock } from '../support/skipping-clock.ts';
import { WireClient } from '../support/wire-client.ts';
import { refuseLoggedStack } from './refusals.ts';
import type { Round } from './target.ts';

/** They outrank whatever defaults the fuzzer has given the brokers. */
const PLAIN_TOPIC = {
  'cleanup.policy': 'delete',
  'max.message.bytes': '1000000',
  'segment.bytes': '1000000',
  'retention.ms': '-1',
  'retention.bytes': '-1',
  'message.timestamp.type': 'LogAppendTime',
};

export async function openCluster(
  { random }: Round,
  options: Omit<Parameters<typeof hostCluster>[0], 'port'>,
) {
  const lines: string[] = [];
  const disk = { ...realDisk, sync: () => Promise.resolve() };
  const system = {
    clock: skippingClock(),
    disk,
    files: new FileCache(disk, 'write'),
    random: new Random(random.between(0, 2 ** 30)).next,
    log: (_level: string, message: string) => void lines.push(message),
  };
  const hosted = await hostCluster({ ...options, port: 0 }, system).catch((error: unknown) => {
    system.files.closeAll();
    throw error;
  });
  const { cluster } = hosted;
  const connect = (broker: number) => WireClient.connect(cluster.requireNode(broker).port);
  const checkLog = () => refuseLoggedStack(lines.splice(0).join('\n'));
  return {
    cluster,
    clock: system.clock,
    connect,
    checkLog,
    async checkServing(name: string) {
      const client = await connect(0);
      const assignments = [{ partitionIndex: 0, brokerIds: [0] }];
      assert.equal((await createTopic(client, { name, assignments }, PLAIN_TOPIC)).errorMessage, null);
      assert.equal((await produce(client, name, batchOf(['kept']).bytes, { acks: 1 })).errorMessage, null);
      assert.deepEqual(await consumeAll(client, name), ['kept']);
      checkLog();
    },
    close: () => hosted.close().finally(() => system.files.closeAll()),
  };
}
