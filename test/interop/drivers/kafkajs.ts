import kafkajs, { type Consumer, type Producer, type Transaction } from 'kafkajs';
import type { StartSession } from './driver.ts';

const messagesOf = (values: readonly string[]) => values.map((value) => ({ key: value, value }));

export const startKafkajs: StartSession = (bootstrap, reports) => {
  let log = '';
  const kafka = new kafkajs.Kafka({
    brokers: bootstrap.split(','),
    logCreator: () => (entry) => (log += `${JSON.stringify(entry.log)}\n`),
  });
  const connected: { disconnect(): Promise<void> }[] = [];
  let producer: Producer | undefined;
  let transaction: Transaction | undefined;
  let consumer: Consumer;

  async function connect<Client extends Pick<Producer, 'connect' | 'disconnect'>>(client: Client) {
    connected.push(client);
    await client.connect();
    return client;
  }

  const transactionalProducer = (transactionalId: string) =>
    connect(kafka.producer({ transactionalId, idempotent: true, maxInFlightRequests: 1 }));

  async function subscribe(groupId: string, topic: string, readUncommitted?: boolean) {
    const member = await connect(kafka.consumer({ groupId, readUncommitted }));
    member.on(member.events.CRASH, ({ payload }) => {
      if (!payload.restart) reports.failures.push(String(payload.error));
    });
    await member.subscribe({ topic, fromBeginning: true });
    return member;
  }

  return {
    async create(topic, numPartitions) {
      const admin = await connect(kafka.admin());
      await admin.createTopics({ topics: [{ topic, numPartitions }] });
    },
    async produce(topic, values) {
      producer ??= await connect(kafka.producer());
      await (transaction ?? producer).send({ topic, messages: messagesOf(values) });
    },
    async join(group, topic, settings = {}) {
      consumer = await subscribe(group, topic, settings['isolation.level'] === 'read_uncommitted');
      await consumer.run({
        async eachMessage({ partition, message }) {
          reports.records.push({ partition, offset: Number(message.offset), value: String(message.value) });
        },
      });
    },
    leave: () => consumer.disconnect(),
    async init(transactionalId) {
      producer = await transactionalProducer(transactionalId);
    },
    async begin() {
      transaction = await producer!.transaction();
    },
    end: (outcome) => transaction![outcome](),
    async copy(group, from, to, count, outcome) {
      const copying = await (await transactionalProducer(group)).transaction();
      const member = await subscribe(group, from);
      const values: string[] = [];
      const next = new Map<number, string>();
      await new Promise<void>((resolve, reject) => {
        const running = member.run({
          autoCommit: false,
          async eachMessage({ partition, message }) {
            next.set(partition, String(Number(message.offset) + 1));
            if (values.push(String(message.value)) === count) resolve();
          },
        });
        running.catch(reject);
      });
      await copying.send({ topic: to, messages: messagesOf(values) });
      const partitions = [...next].map(([partition, offset]) => ({ partition, offset }));
      await copying.sendOffsets({ consumerGroupId: group, topics: [{ topic: from, partitions }] });
      await copying[outcome]();
      await member.disconnect();
    },
    log: () => log,
    async close() {
      await Promise.all(connected.map((client) => client.disconnect()));
    },
  };
};
