import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { decodedTopic, testRegistry } from '../browse/decode/topic.ts';
import { consumeRecords } from '../support/keyed.ts';
import { describeWith } from '../support/programs.ts';
import { start } from '../support/reference-kafka/run.ts';
import { SCHEMAS } from '../support/schema-registry.ts';
import { pythonPackages } from './drivers/python-packages.ts';

const AVRO_ORDER =
  '{"id":9007199254740993,"status":"PAID","city":"里昂 🦁","total":{"amount":-12345678901234567890.1200,"currency":"EUR"},' +
  '"placed_at":"2024-05-06T10:00:00.123456Z","weight":0.1,"counts":{"b":1,"2":-2},"tags":["gift",""]}';
const PROTOBUF_ORDER =
  '{"id":-9007199254740993,"status":"PLACED","city":"里昂 🦁","total":{"cents":-1999,"currency":"EUR"},' +
  '"placed_at":"2024-05-06T10:00:00.123456Z","weight":0.1,"notes":{"9007199254740993":"fragile"},"counts":[1,-2],' +
  '"parent_id":9007199254740995,"is_cash":false}';

describeWith(
  ['python3'],
  "confluent-kafka's serialisers",
  () => {
    test('what they write is read with every digit and written back alike, and they read what is typed', async () => {
      const env = {
        PYTHONPATH: await pythonPackages(join(import.meta.dirname, 'serialisers/requirements.txt')),
      };
      const topic = await decodedTopic();
      const { address } = await testRegistry('reader:p4ss');
      const bootstrap = `127.0.0.1:${topic.cluster.requireNode(0).port}`;
      const script = join(import.meta.dirname, 'serialisers/orders.py');
      const python = start('python3', ['-B', script, bootstrap, address, 'reader:p4ss', SCHEMAS], { env });
      onTestFinished(() => void python.kill());
      const errors = text(python.stderr);
      const lines = createInterface(python.stdout)[Symbol.asyncIterator]();
      const nextLine = async () =>
        ((await lines.next()).value as string | undefined) ?? expect.fail(await errors);
      expect(await nextLine()).toBe('produced');
      const values = (await consumeRecords(topic.client, 't')).map(({ value }) => value!);
      const [avro, protobuf, refund, , , , double, bare] = values;

      await topic.choose({}, { address, username: 'reader', password: 'p4ss' });
      const shown = await Promise.all(values.slice(0, 6).map((value) => topic.show(value)));
      expect(shown.map(({ text, schema }) => [text, schema])).toEqual([
        [AVRO_ORDER, 'Avro shop.Order, schema 2 of the registry'],
        [PROTOBUF_ORDER, 'Protobuf shop.Order, schema 4 of the registry'],
        [
          '{"order_id":18446744073709551615,"token":"AP8="}',
          'Protobuf shop.Order.Refund, schema 4 of the registry',
        ],
        ['{"carrier":"rail"}', 'Protobuf shop.Shipment, schema 4 of the registry'],
        ['{"id":9007199254740993}', 'JSON, schema 5 of the registry'],
        ['-7', null],
      ]);
      for (const [index, { text, format }] of shown.entries()) {
        expect(await topic.encode(text, format, values[index])).toEqual(values[index]);
      }
      expect((await topic.show(double!, 'double')).text).toBe('0.1');

      const typed = [
        await topic.encode(
          '{"id": 9223372036854775807, "status": "PLACED", "total": {"amount": 0.5}, "placed_at": "1969-12-31T23:59:59.5Z"}',
          'avro',
          avro,
        ),
        await topic.encode(
          '{"id": 9223372036854775807, "status": "PAID", "placedAt": "1970-01-01T00:00:01Z", "card": "visa"}',
          'protobuf',
          protobuf,
        ),
      ];
      python.stdin.end(`${typed.map((bytes) => bytes.toString('hex')).join(' ')}\n`);
      expect(JSON.parse(await nextLine())).toEqual({
        avro: {
          id: '9223372036854775807',
          status: 'PLACED',
          city: null,
          total: { amount: '0.5000', currency: 'EUR' },
          placed_at: '1969-12-31 23:59:59.500000+00:00',
          weight: 0,
          counts: {},
          tags: [],
        },
        protobuf: 'id: 9223372036854775807 status: PAID placed_at { seconds: 1 } card: "visa"',
      });

      await topic.choose({ format: 'avro', schemaFile: join(SCHEMAS, 'avro/order.avsc') });
      expect(await topic.show(avro!)).toMatchObject({
        text: AVRO_ORDER,
        schema: 'Avro shop.Order, from order.avsc, framed as schema 2',
      });
      expect((await topic.show(avro!.subarray(5))).text).toBe(AVRO_ORDER);
      await topic.choose({ format: 'protobuf', schemaFile: join(SCHEMAS, 'proto/shop/order.proto') });
      expect((await topic.show(bare!)).text).toBe(PROTOBUF_ORDER);
      expect((await topic.show(refund!)).schema).toBe(
        'Protobuf shop.Order.Refund, from order.proto, framed as schema 4',
      );

      await topic.choose({});
      const unnamed = await topic.show(bare!);
      expect(unnamed.text).toContain('{"1":-9007199254740993,"3":"里昂 🦁","4":{"1":3997,"2":"EUR"},');
      expect(await topic.encode(unnamed.text, 'protobuf', bare)).toEqual(bare);
    });
  },
  { timeout: 300_000 },
);
