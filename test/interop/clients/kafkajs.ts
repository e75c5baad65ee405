import kafkajs from 'kafkajs';
import type { Codec, TestRecord, TopicPartition } from './records.ts';

/** kafkajs ships no other codec. */
export const KAFKAJS_CODECS = ['none', 'gzip'] as const;

export async function kafkajsProduce(
  bootstrap: string,
  { topic, partition }: TopicPartition,
  codec: Codec,
  records: TestRecord[],
) {
  const kafka = new kafkajs.Kafka({ brokers: bootstrap.split(','), logLevel: kafkajs.logLevel.ERROR });
  const producer = kafka.producer();
  await producer.connect();
  try {
    await producer.send({
      topic,
      compression: codec === 'gzip' ? kafkajs.CompressionTypes.GZIP : kafkajs.CompressionTypes.None,
      messages: records.map(({ timestamp, key, value, headers }) => ({
        partition,
        timestamp: String(timestamp),
        key,
        value,
        headers: Object.fromEntries(headers.map((header) => [header.key, header.value ?? undefined])),
      })),
    });
  } finally {
    await producer.disconnect();
  }
}
