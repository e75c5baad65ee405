import { promisify } from 'node:util';
import { Admin, Consumer, Producer, stringDeserializers, stringSerializers } from '@platformatic/kafka';
import type { StartSession } from './driver.ts';

export const startPlatformatic: StartSession = (bootstrap, reports) => {
  const base = { clientId: 'platformatic', bootstrapBrokers: bootstrap.split(',') };
  const admin = new Admin(base);
  const producer = new Producer({ ...base, serializers: stringSerializers });
  const fail = (error: Error) => void reports.failures.push(String(error));
  let leave = async () => {};
  return {
    async create(topic, partitions) {
      await admin.createTopics({ topics: [topic], partitions });
    },
    async produce(topic, values) {
      await producer.send({ messages: values.map((value) => ({ topic, key: value, value })) });
    },
    async join(groupId, topic, settings = {}) {
      const protocol = settings['group.protocol'] === 'consumer' && { groupProtocol: 'consumer' as const };
      const consumer = new Consumer({ ...base, ...protocol, groupId, deserializers: stringDeserializers });
      leave = promisify((done: (error: Error | null) => void) => consumer.close(true, done));
      consumer.on('error', fail);
      // Unless it is told to, this library ignores the group's offsets.
      const stream = await consumer.consume({ topics: [topic], mode: 'committed', fallbackMode: 'earliest' });
      stream.on('error', fail).on('data', ({ partition, offset, value }) => {
        reports.records.push({ partition, offset: Number(offset), value });
      });
    },
    leave: () => leave(),
    async close() {
      await Promise.all([admin.close(), producer.close(), leave()]);
    },
  };
};
