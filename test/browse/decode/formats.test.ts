import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { home } from '../../../src/main/admin/home.ts';
import { SourceDecoding } from '../../../src/main/admin/records/decoding/source-decoding.ts';
import { pageTasks } from '../../../src/main/browse/pages/tasks.ts';
import { browseCluster } from '../../support/browse.ts';
import { commit, coordinatedCluster, GROUP } from '../../support/group-calls.ts';
import { framed, schemaText } from '../../support/schema-registry.ts';
import { scratchFolder } from '../../support/scratch.ts';
import { hex } from '../../support/values.ts';
import { decodedTopic, DETECTED } from './topic.ts';

test('a format is detected only where the bytes leave little doubt', async () => {
  const { show } = await decodedTopic();
  for (const [bytes, format, text] of [
    [Buffer.from('\n {"a": 1.10}'), 'json', '\n {"a": 1.10}'],
    [Buffer.from('null'), 'text', 'null'],
    [Buffer.from('{"a":'), 'text', '{"a":'],
    [Buffer.from('\n\tsixteen letters'), 'text', '\n\tsixteen letters'],
    [hex('0000018f4d4b3d7b'), 'int', '1714988727675'],
    [hex('ffffffff'), 'int', '-1'],
    [hex('f81d4fae7dec11d0a76500a0c91e6bf6'), 'uuid', 'f81d4fae-7dec-11d0-a765-00a0c91e6bf6'],
    [hex('089601120474657374'), 'protobuf', '{"1":150,"2":"test"}'],
    [framed(9, hex('089601120474657374'), [0]), 'protobuf', '{"1":150,"2":"test"}'],
    [framed(9, Buffer.from('{"a":1}')), 'json', '{"a":1}'],
  ] as const) {
    expect(await show(bytes)).toMatchObject({ format, text, problem: null });
  }
});

test('a failure gives the reason and the bytes', async () => {
  const { show, choose } = await decodedTopic();
  expect(await show(framed(9, hex('0204060a')))).toMatchObject({
    format: 'hex',
    text: '00000000090204060a',
    problem:
      "It seems to name schema 9 of a registry. Give the registry's address or a schema file under Decoding.",
  });
  await choose({ format: 'double' });
  expect(await show(hex('3ff8000000000000'))).toMatchObject({ format: 'double', text: '1.5' });
  expect(await show(hex('3ff8'))).toMatchObject({
    text: '3ff8',
    problem: 'A double has 8 bytes, or 4 as a float, but this has 2 bytes.',
  });
  expect((await show(hex('0a05'), 'protobuf')).problem).toBe(
    'This is not Protobuf without a schema. It needs 5 bytes, but has 0 left.',
  );
});

test('a choice is remembered for its topic and its source alone', async () => {
  const { api } = await decodedTopic();
  const value = { ...DETECTED, format: 'uuid' as const };
  expect(await api['decoding.save']({ topic: '__proto__', key: DETECTED, value, registry: null })).toBeNull();
  expect((await new SourceDecoding(null).settings('__proto__')).value).toEqual(value);
  expect((await new SourceDecoding(null).settings('t')).value).toEqual(DETECTED);
  expect((await new SourceDecoding('/logs').settings('__proto__')).value).toEqual(DETECTED);

  const before = readFileSync(join(home(), 'settings.json'));
  const around = new SourceDecoding(join(home(), '..'));
  expect(await around.save('t', { key: DETECTED, value }, null)).toMatch(
    /not remembered: the settings lie in the opened folder/,
  );
  expect((await around.settings('t')).value).toEqual(value);
  expect(readFileSync(join(home(), 'settings.json'))).toEqual(before);
});

test('a schema file is followed as it is edited and removed', async () => {
  const { show, choose, encode, produce, api } = await decodedTopic();
  const schemaFile = join(scratchFolder(), 'point.avsc');
  const save = (name: string) =>
    writeFileSync(
      schemaFile,
      JSON.stringify({ type: 'record', name: 'Point', fields: [{ name, type: 'int' }] }),
    );
  save('x');
  await choose({ format: 'avro', schemaFile });
  expect((await show(hex('02'))).text).toBe('{"x":1}');
  expect((await show(hex('c301010203040506070802'))).text).toBe('{"x":1}');
  expect((await show(hex('0202'))).problem).toBe(
    'This is not Avro Point, from point.avsc. The value ends with 1 byte left over, so it has another schema.',
  );
  save('height');
  expect((await api['decoding.schemas']({ topic: 't' })).value.schema?.example).toBe('{\n  "height": 0\n}');
  expect(await encode('{"height": 2}', 'avro')).toEqual(hex('04'));
  await produce(framed(7, hex('02')));
  expect(await encode('{"height": 2}', 'avro')).toEqual(framed(7, hex('04')));
  rmSync(schemaFile);
  expect((await show(hex('02'))).problem).toBe(`There is no file ${schemaFile}.`);
});

test('schema files are read as editors save them, and otherwise refused by their cause', async () => {
  const { api, choose } = await decodedTopic();
  const folder = scratchFolder();
  const read = (name: string, content: string | Buffer) => {
    writeFileSync(join(folder, name), content);
    return api['decoding.schemaFile']({ path: join(folder, name) }).then(
      ({ typeNames }) => typeNames.join(),
      (error: Error) => error.message,
    );
  };
  for (const [name, text] of [
    ['money.avsc', schemaText('avro/money.avsc')],
    ['money.proto', schemaText('proto/shop/money.proto')],
  ] as const) {
    const windows = `// Café\n${text}`.replaceAll('\n', '\r\n');
    const utf16 = Buffer.from(`\ufeff${windows}`, 'utf16le');
    for (const content of [
      Buffer.from(utf16).swap16(),
      utf16,
      Buffer.from(windows, 'latin1'),
      `\ufeff${windows}`,
    ]) {
      expect(await read(name, content)).toBe('shop.Money');
    }
  }
  expect(await read('broken.avsc', '{\n"type": }')).toMatch(
    /^Cannot read broken.avsc\. This is not JSON: .* on line 2\.$/,
  );
  expect(await read('order.avsc', schemaText('avro/order.avsc'))).toBe('shop.Order,shop.Status');
  expect(await read('order.proto', schemaText('proto/shop/order.proto'))).toBe(
    'shop.Order,shop.Order.Refund,shop.Shipment',
  );
  expect(await read('broken.proto', 'message M {\n int32 = 1; }')).toMatch(
    /^Cannot read broken.proto as Protobuf: .*line 2/,
  );
  expect(await read('lost.avsc', '["null", "shop.Lost"]')).toBe('No schema defines the type "shop.Lost".');
  expect(await read('empty.proto', '\n')).toBe('empty.proto is empty.');
  expect(await read('data.avro', 'Obj\x01\x04')).toMatch(/holds Avro records/);
  mkdirSync(join(folder, 'schemas'));
  await expect(choose({ format: 'avro', schemaFile: join(folder, 'schemas') })).rejects.toThrow(
    'is not a file',
  );
  await expect(choose({ format: 'avro', schemaFile: join(folder, 'order.proto') })).rejects.toMatchObject({
    message: 'That is a schema for Protobuf.',
    field: 'value.schemaFile',
  });
});

test("Kafka's own records are shown as JSON", async () => {
  const { control, connectTo } = await coordinatedCluster({}, { brokers: 1 });
  await commit(await connectTo(), 41n);
  const query = {
    topic: '__consumer_offsets',
    isolation: 'committed' as const,
    limit: 9,
    direction: 'newer' as const,
  };
  const { rows } = await pageTasks.page(browseCluster(control), {
    ...query,
    start: { at: 'oldest' },
    columns: ['key.group', 'value.offset'],
  });
  expect(rows.map(({ columns }) => columns.map((column) => Buffer.from(column!.bytes).toString()))).toEqual([
    [`"${GROUP}"`, '41'],
  ]);
});
