import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { describeWith } from '../support/programs.ts';
import { serve } from '../support/serve.ts';
import { startJavaClient, type JavaClient } from './clients/java-client.ts';
import { KAFKAJS_CODECS, kafkajsProduce } from './clients/kafkajs.ts';
import { kcatConsume, kcatProduce } from './clients/kcat.ts';
import {
  CODECS,
  FIRST_TIMESTAMP,
  sampleRecords,
  withOffsets,
  type Codec,
  type ConsumedRecord,
  type TestRecord,
  type TopicPartition,
} from './clients/records.ts';
import { partitionFolder, storedBatches } from './partition-files.ts';

type Programs = Parameters<typeof describeWith>[0];

interface Producer {
  programs: Programs;
  codecs: readonly Codec[];
  setsTimestamps: boolean;
  produce(to: TopicPartition, codec: Codec, records: TestRecord[]): Promise<unknown>;
}

interface Consumer {
  programs: Programs;
  consume(from: TopicPartition): Promise<ConsumedRecord[]>;
}

/** More than one compressed block for every codec, and more than one batch from Java. */
const RECORDS = sampleRecords(400);

let cluster: Awaited<ReturnType<typeof serve>>;
let startedJava: Promise<JavaClient> | undefined;

const java: JavaClient['call'] = async (command, request) =>
  (await (startedJava ??= startJavaClient(cluster.bootstrap))).call(command, request);

const PRODUCERS: Record<string, Producer> = {
  kcat: {
    programs: ['kcat'],
    codecs: CODECS,
    setsTimestamps: false,
    produce: (...args) => kcatProduce(cluster.bootstrap, ...args),
  },
  kafkajs: {
    programs: [],
    codecs: KAFKAJS_CODECS,
    setsTimestamps: true,
    produce: (...args) => kafkajsProduce(cluster.bootstrap, ...args),
  },
  Java: {
    programs: ['java', 'mvn'],
    codecs: CODECS,
    setsTimestamps: true,
    produce: (to, codec, records) =>
      java('produce', { ...to, records, settings: { 'compression.type': codec } }),
  },
};

const CONSUMERS: Record<string, Consumer> = {
  kcat: { programs: ['kcat'], consume: (from) => kcatConsume(cluster.bootstrap, from) },
  Java: { programs: ['java', 'mvn'], consume: (from) => java('consume', from) },
};

beforeAll(async () => {
  // Every topic here is created by a producer's first request, with a partition for each codec.
  cluster = await serve({ args: ['--set', `num.partitions=${CODECS.length}`] });
});

afterAll(async () => {
  await (await startedJava)?.close();
  expect(await cluster.stop()).toBe(0);
});

for (const [producerName, producer] of Object.entries(PRODUCERS)) {
  for (const [consumerName, consumer] of Object.entries(CONSUMERS)) {
    const programs = [...new Set([...producer.programs, ...consumer.programs])];
    describeWith(programs, `from ${producerName} to ${consumerName}`, () => {
      test.each(producer.codecs)('records arrive unchanged with the codec %s', async (codec) => {
        const place = { topic: `${producerName}-to-${consumerName}`, partition: CODECS.indexOf(codec) };
        const before = Date.now();
        await producer.produce(place, codec, RECORDS);
        const after = Date.now();

        const batches = storedBatches(partitionFolder(cluster.brokers, place));
        expect(new Set(batches.map((batch) => batch.codec))).toEqual(new Set([codec]));

        const whenSent = expect.toSatisfy((timestamp: number) => before <= timestamp && timestamp <= after);
        const expected = withOffsets(RECORDS).map((record) =>
          producer.setsTimestamps ? record : { ...record, timestamp: whenSent },
        );
        expect(await consumer.consume(place)).toEqual(expected);
      });
    });
  }
}

describeWith(['kcat'], 'kcat', () => {
  const place = { topic: 'kcat-seeks', partition: 1 };
  beforeAll(() => kafkajsProduce(cluster.bootstrap, place, 'gzip', RECORDS));

  test.each([
    ['an offset inside a batch', '390', 390],
    ['a distance from the end', '-3', 397],
    ['a time', `s@${FIRST_TIMESTAMP + 394_500}`, 395],
    ['the end', 'end', 400],
  ])('starts from %s', async (_, start, offset) => {
    expect(await kcatConsume(cluster.bootstrap, place, start)).toEqual(withOffsets(RECORDS).slice(offset));
  });
});

describeWith(['java', 'mvn'], 'Java', () => {
  test('produces idempotently by default, and learns its offsets', async () => {
    const place = { topic: 'java-idempotent', partition: 2 };
    const offsets = await java('produce', { ...place, records: RECORDS });
    expect(offsets).toEqual([...RECORDS.keys()]);
    const batches = storedBatches(partitionFolder(cluster.brokers, place));
    expect(batches.length).toBeGreaterThan(5);
    expect(batches.filter(({ producerId }) => producerId < 0n)).toEqual([]);
  });

  test('tells null from empty in keys, values and headers', async () => {
    const place = { topic: 'java-nulls', partition: 0 };
    const records = [null, ''].map((text) => ({
      timestamp: FIRST_TIMESTAMP,
      key: text,
      value: text,
      headers: [
        { key: '', value: text },
        { key: '', value: 'repeated' },
      ],
    }));
    await java('produce', { ...place, records });
    expect(await java('consume', place)).toEqual(withOffsets(records));
  });

  test('is refused a record above the limit of its topic', async () => {
    const place = { topic: 'java-small', partition: 0 };
    await java('createTopic', { ...place, partitionCount: 1, configs: { 'max.message.bytes': 200 } });
    await expect(java('produce', { ...place, records: sampleRecords(1) })).rejects.toThrow(/RecordTooLarge/);
    expect(await java('consume', place)).toEqual([]);
  });

  describe.each(CODECS)('in batches with the codec %s', (codec) => {
    const place = { topic: 'java-seeks', partition: CODECS.indexOf(codec) };
    const latest = FIRST_TIMESTAMP + 1_000_000;
    // The latest time is in the middle, so that the first match in offset order is not the nearest in time.
    const records = RECORDS.with(250, { ...RECORDS[250]!, timestamp: latest });
    beforeAll(async () => {
      await PRODUCERS.Java!.produce(place, codec, records);
    });

    test('finds offsets for times', async () => {
      const find = (timestamp: number) => java('offsetForTime', { ...place, timestamp });
      expect(await find(0)).toEqual({ offset: 0, timestamp: FIRST_TIMESTAMP });
      expect(await find(FIRST_TIMESTAMP + 123_000)).toEqual({
        offset: 123,
        timestamp: FIRST_TIMESTAMP + 123_000,
      });
      expect(await find(FIRST_TIMESTAMP + 123_001)).toEqual({
        offset: 124,
        timestamp: FIRST_TIMESTAMP + 124_000,
      });
      expect(await find(FIRST_TIMESTAMP + 300_000)).toEqual({ offset: 250, timestamp: latest });
      expect(await find(latest + 1)).toBeNull();
      expect(await java('maxTimestamp', place)).toEqual({ offset: 250, timestamp: latest });
    });

    test('starts from any offset', async () => {
      expect(await java('consume', { ...place, fromOffset: 251 })).toEqual(withOffsets(records).slice(251));
    });
  });
});
