/**
 * Topics, groups, transactional ids and connections by the thousand, so that a leak for each would add up.
 * Real clients take too long to start for that. These requests go to every broker, and the one in charge acts.
 */
import { ErrorCode } from '../../src/main/protocol/error-code.ts';
import { ConsumerGroupHeartbeatApi } from '../../src/main/protocol/generated/consumer-group-heartbeat.ts';
import { InitProducerIdApi } from '../../src/main/protocol/generated/init-producer-id.ts';
import { JoinGroupApi } from '../../src/main/protocol/generated/join-group.ts';
import { batchOf } from '../../test/support/batches.ts';
import { fetchFrom, produce } from '../../test/support/kafka-calls.ts';
import { WireClient } from '../../test/support/wire-client.ts';
import { BROKERS } from './product.ts';
import type { Soak, Workload } from './soak.ts';
import { TOPICS } from './topics.ts';

const INTERVAL_MS = 700;
const TIMEOUT_MS = 6000;
/** It announces 100 bytes, and brings two. */
const HALF_A_REQUEST = Buffer.from([0, 0, 0, 100, 0, 3]);

export function startLitter(soak: Soak): Workload {
  const { app, bootstrap } = soak.product;
  const ports = bootstrap.split(',').map((address) => Number(address.split(':')[1]));
  const counts = { topics: 0, groups: 0, 'transactional ids': 0, connections: 0 };

  /** Its member never comes back, and its producer never writes, so both are left to expire. */
  async function dropBy(port: number, name: string, isClassic: boolean): Promise<void> {
    const client = await WireClient.connect(port);
    counts.connections++;
    const member = { groupId: name, rebalanceTimeoutMs: TIMEOUT_MS };
    const protocols = [{ name: 'litter', metadata: Buffer.alloc(0) }];
    const [joined, initialised] = await Promise.all([
      isClassic
        ? client.request(JoinGroupApi, 3, {
            ...member,
            sessionTimeoutMs: TIMEOUT_MS,
            protocolType: 'litter',
            protocols,
          })
        : client.request(ConsumerGroupHeartbeatApi, 1, {
            ...member,
            memberId: name,
            subscribedTopicNames: [name],
            topicPartitions: [],
          }),
      client.request(InitProducerIdApi, 4, {
        transactionalId: name,
        transactionTimeoutMs: TIMEOUT_MS,
        producerEpoch: -1,
      }),
      produce(client, name, batchOf([name]).bytes, { acks: 1 }),
      fetchFrom(client, name),
    ]);
    if (joined.errorCode === ErrorCode.NONE) counts.groups++;
    if (initialised.errorCode === ErrorCode.NONE) counts['transactional ids']++;
    client.write(HALF_A_REQUEST);
    client.close();
  }

  async function litter(number: number): Promise<void> {
    const name = `litter-${number}`;
    try {
      await app['topics.create']({ name, partitions: 1, replicationFactor: BROKERS.length, configs: {} });
    } catch {
      // Too few brokers are up.
      return;
    }
    // A broker may be down, or go down meanwhile.
    await Promise.allSettled(ports.map((port) => dropBy(port, name, number % 2 === 0)));
    await app['topics.delete']({ topic: name });
    counts.topics++;
  }

  async function keepLittering(): Promise<void> {
    for (let number = 0; soak.isRunning; number++) {
      await Promise.all([litter(number), soak.pause(INTERVAL_MS)]);
    }
  }

  return {
    done: keepLittering(),
    async audit() {
      const { topics } = await app['cluster.overview']({});
      for (const { name, isInternal } of topics) {
        if (!isInternal && !(name in TOPICS)) soak.report('A deleted topic is there', name);
      }
      const made = Object.entries(counts).map(([kind, count]) => `${count} ${kind}`);
      if (Object.values(counts).includes(0)) soak.report('Some litter was never made', made.join(', '));
      return `Short-lived besides: ${made.join(', ')}.`;
    },
  };
}
