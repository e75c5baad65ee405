/** How a client learns where to send a request: it asks any broker. Null if that one cannot say. */
import { FindCoordinatorApi } from '../../src/main/protocol/generated/find-coordinator.ts';
import { MetadataApi } from '../../src/main/protocol/generated/metadata.ts';
import { ClientConnection } from './network.ts';
import { FIRST_PORT, type World } from './world.ts';

function connectToAny({ network, random }: World) {
  return new ClientConnection(network, random.pick([...network.ports.keys()]) ?? FIRST_PORT);
}

export async function findLeader(world: World, topic: string, index: number) {
  const connection = connectToAny(world);
  const request = { topics: [{ name: topic }], allowAutoTopicCreation: false };
  const response = await connection.request(MetadataApi, 12, request);
  connection.close();
  const partition = response?.topics[0]?.partitions.find(({ partitionIndex }) => partitionIndex === index);
  const broker = response?.brokers.find(({ nodeId }) => nodeId === partition?.leaderId);
  return partition && broker ? { port: broker.port, epoch: partition.leaderEpoch } : null;
}

export async function findCoordinator(world: World, kind: 'group' | 'transaction', key: string) {
  const connection = connectToAny(world);
  const response = await connection.request(FindCoordinatorApi, 3, {
    key,
    keyType: kind === 'group' ? 0 : 1,
  });
  connection.close();
  return response && !response.errorCode ? { port: response.port } : null;
}
