import { expect, test } from 'vitest';
import { compose } from '../../../src/main/browse/write/compose.ts';
import { editableRecord } from '../../../src/main/browse/write/editable.ts';
import { toBatch } from '../../../src/main/format/record-batch.ts';
import { readRecords } from '../../../src/main/format/records.ts';
import { draftOfRecord, toInput } from '../../../src/renderer/write/draft.ts';
import { framed } from '../../support/schema-registry.ts';
import { hex } from '../../support/values.ts';
import { decodedTopic, testRegistry } from '../decode/topic.ts';
import { typed } from './topics.ts';

const BLANK = { topic: 't', partition: 0, key: null };
const FIRST = { topic: 't', partition: 0, offset: 0n };

const recordIn = ({ batch }: { batch: Uint8Array }) => [...readRecords(toBatch(Buffer.from(batch)))][0]!;
const avroOf = (...names: string[]) => ({
  schema: JSON.stringify({
    type: 'record',
    name: 'Pair',
    fields: names.map((name) => ({ name, type: 'long' })),
  }),
});
const protobufOf = (number: number) => ({
  schemaType: 'PROTOBUF',
  schema: `syntax = "proto3"; message Pair { int64 a = ${number}; }`,
});

test.each([
  { format: 'avro', older: avroOf('a'), newer: avroOf('a', 'b'), stored: '02', edited: '04' },
  { format: 'protobuf', older: protobufOf(1), newer: protobufOf(2), stored: '000801', edited: '000802' },
])('edited $format keeps its own schema, though the subject has a newer one', async (given) => {
  const { context, choose, produce } = await decodedTopic();
  const registry = await testRegistry();
  const { id } = registry.register('t-value', given.older);
  registry.register('t-value', given.newer);
  await choose({}, registry);
  await produce(framed(id, hex(given.stored)));

  const draft = draftOfRecord(await editableRecord(context, FIRST));
  expect(draft.value).toMatchObject({
    format: given.format,
    text: '{\n  "a": 1\n}',
    original: { note: null },
  });
  draft.value.text = '{"a": 2}';

  const copy = recordIn(await compose(context, { ...BLANK, ...toInput(draft), original: FIRST }));
  expect(copy.value).toEqual(framed(id, hex(given.edited)));
});

test("JSON gets the frame of the topic's schema in a value, and none in a header", async () => {
  const { context, choose } = await decodedTopic();
  const registry = await testRegistry();
  const { id } = registry.register('t-value', { schemaType: 'JSON', schema: '{"type": "object"}' });
  await choose({}, registry);
  const value = typed('{}', 'json');

  const record = recordIn(await compose(context, { ...BLANK, value, headers: [{ key: typed('h'), value }] }));

  expect([record.value, record.headers[0]?.value]).toEqual([
    framed(id, Buffer.from('{}')),
    Buffer.from('{}'),
  ]);
});
