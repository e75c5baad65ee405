/** Consumers and transactional producers beside the window. Each is disconnected when its test ends. */
import type { Page } from '@playwright/test';
import kafkajs, { type Admin, type ConsumerConfig, type Message, type Transaction } from 'kafkajs';
import { WireClient } from '../support/wire-client.ts';
import { test as base } from './fixtures.ts';
import { clientOf } from './steps.ts';

export class Clients {
  private readonly open: { disconnect(): Promise<void> }[] = [];
  private sharedAdmin?: Admin;

  constructor(private readonly page: Page) {}

  async admin() {
    this.sharedAdmin ??= await this.connect((await clientOf(this.page)).admin());
    return this.sharedAdmin;
  }

  async createTopic(topic: string, numPartitions = 1, configs: Record<string, string> = {}) {
    const configEntries = Object.entries(configs).map(([name, value]) => ({ name, value }));
    await (await this.admin()).createTopics({ topics: [{ topic, numPartitions, configEntries }] });
  }

  async producer(clientId?: string) {
    const kafka = await clientOf(this.page, clientId);
    return this.connect(kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner }));
  }

  /** A member that reads everything and commits it. `values` fills as it reads. */
  async consume(topic: string, config: ConsumerConfig, clientId?: string) {
    const kafka = await clientOf(this.page, clientId);
    const consumer = await this.connect(
      kafka.consumer({ heartbeatInterval: 200, maxWaitTimeInMs: 100, ...config }),
    );
    const values: string[] = [];
    await consumer.subscribe({ topic, fromBeginning: true });
    await consumer.run({ eachMessage: async ({ message }) => void values.push(String(message.value)) });
    return { consumer, values };
  }

  /** Gives a group without members these offsets, in partitions 0, 1 and so on. */
  async commit(groupId: string, topic: string, offsets: number[]) {
    const partitions = offsets.map((offset, partition) => ({ partition, offset: `${offset}` }));
    await (await this.admin()).setOffsets({ groupId, topic, partitions });
  }

  async committed(groupId: string, topic: string) {
    const [found] = await (await this.admin()).fetchOffsets({ groupId, topics: [topic] });
    return found?.partitions
      .toSorted((a, b) => a.partition - b.partition)
      .map(({ offset }) => Number(offset));
  }

  /** Writes the messages, and leaves the transaction open. */
  async begin(transactionalId: string, topic: string, messages: Message[]): Promise<Transaction> {
    const producer = (await clientOf(this.page)).producer({
      transactionalId,
      transactionTimeout: 600_000,
      createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
    });
    const transaction = await (await this.connect(producer)).transaction();
    await transaction.send({ topic, messages });
    return transaction;
  }

  /** A connection to each broker, by its id. */
  async wires() {
    const { brokers } = await (await this.admin()).describeCluster();
    const wires = new Map<number, WireClient>();
    for (const { nodeId, port } of brokers) {
      const wire = await WireClient.connect(port);
      this.open.push({ disconnect: async () => wire.close() });
      wires.set(nodeId, wire);
    }
    return wires;
  }

  async close() {
    await Promise.all(this.open.splice(0).map((client) => client.disconnect()));
  }

  private async connect<Client extends { connect(): Promise<void>; disconnect(): Promise<void> }>(
    client: Client,
  ) {
    this.open.push(client);
    await client.connect();
    return client;
  }
}

export const test = base.extend<{ clients: Clients }>({
  async clients({ page }, provide) {
    const clients = new Clients(page);
    await provide(clients);
    await clients.close();
  },
});

/** Values `<prefix>0`, `<prefix>1` and so on. */
export function numbered(prefix: string, length: number, partition = 0): Message[] {
  return Array.from({ length }, (_, index) => ({ partition, value: `${prefix}${index}` }));
}
