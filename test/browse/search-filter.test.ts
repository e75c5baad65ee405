import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compareDecimals, parseDecimal } from '../../src/main/browse/filter/decimal.ts';
import { valuesAt } from '../../src/main/browse/filter/json-path.ts';
import { Matcher } from '../../src/main/browse/filter/matcher.ts';
import { toRows } from '../../src/main/browse/rows.ts';
import { describeFilter, exactKeyOf } from '../../src/shared/filter/describe.ts';
import { parseFilter } from '../../src/shared/filter/parse.ts';
import { FilterError } from '../../src/shared/filter/syntax.ts';
import { checkProperty } from '../support/property.ts';
import { type Content, detecting, stored } from './search-batches.ts';

async function matches(filter: string, content: Content) {
  return new Matcher(parseFilter(filter)!).matches(stored([content]).records()[0]!, await detecting());
}

describe('reading a filter', () => {
  test.each([
    '3f2b8c1e-9d4a-4f6b-8a21-0c5e7d9b1a34',
    'https://example.com/a/b?key=1&value=(2)#top',
    '/api/v1/orders',
    'key.account+tag@example.com',
    '{"status": "paid and sent", "items": [1, 2]}',
    '"status": "paid"',
    'status":"paid',
    '404 NOT FOUND',
    'not found',
    'missing key: id',
    'keyboard',
    'timeout',
    'it\'s 5" wide :)',
    'level=error',
    'C:\\temp\\new',
    'at Order.total(Order.java:42)',
  ])('%s is searched for as it is', (text) => {
    expect(parseFilter(text)).toEqual({ kind: 'text', text });
  });

  test.each([
    ['a b or c and not "d"', 'has the text “a b” or (has the text “c” and not (has the text “d”))'],
    ['(a or b) key:k', '(has the text “a” or has the text “b”) and key is “k”'],
    ['slow /5\\d\\d/gi', 'has the text “slow” and matches /5\\d\\d/i'],
    ['value.a[0]["b c"][*]>=1.50', 'value.a[0]["b c"][*] ≥ 1.50'],
    ['header.kafka_dlt.topic != “x y”', 'not (header["kafka_dlt.topic"] is “x y”)'],
    ['(key:a) OR NOT tombstone', 'key is “a” or not (value is null)'],
    ['time > 2024-05-17 10:41 +02:00', 'timestamp > 2024-05-17T08:41:59.999Z'],
  ])('%s is read as: %s', (filter, meaning) => {
    expect(describeFilter(parseFilter(filter)!)).toBe(meaning);
  });

  test.each([
    ['value.status =', 15, 'a value must follow ='],
    ['status = "paid"', 1, 'Write value.status'],
    ['key = "open', 7, 'Add "'],
    ['a and (b or c', 7, 'Add a )'],
    ['x /(a/', 3, 'unterminated group'],
    ['value.items[first] = 1', 12, '[0]'],
    ['a and not b', 7, 'not "text"'],
    ['value.a => 1', 10, 'no such operator'],
    ['offset > soon', 10, 'whole number'],
    ['time > 2024-02-30', 8, 'a time such as'],
    ['key matches abc', 13, 'between slashes'],
    ['key:a and', 7, 'nothing follows'],
    [`${'('.repeat(51)}a`, 51, 'more than 50 deep'],
  ])('%s is refused at character %i', (filter, character, fix) => {
    expect(() => parseFilter(filter)).toThrow(`At character ${character}: `);
    expect(() => parseFilter(filter)).toThrow(fix);
  });

  test('any text is read, or refused with a position in it', async () => {
    const pieces = ['key', 'value', '.a', 'header', 'time', 'not', 'and', 'or', 'contains', '1', ' ', ' '];
    const piece = fc.constantFrom(...pieces, ...'()[]{}"\'/\\:=<!*\n'.split(''));
    await checkProperty(
      fc.property(fc.string({ unit: piece, maxLength: 12 }), (text) => {
        try {
          const filter = parseFilter(text);
          if (filter === null) return text.trim() === '';
          return new Matcher(filter).doubts().length === 0 && describeFilter(filter) !== '';
        } catch (error) {
          return error instanceof FilterError && error.position <= text.length;
        }
      }),
      3000,
    );
  });

  test('a key is exact only if every match must have it', () => {
    const keys = ['key:a', 'x and key = "a b"', 'key:a or x', 'key:a*', 'key != a', 'key.id = 1'];
    expect(keys.map((text) => exactKeyOf(parseFilter(text)!))).toEqual(['a', 'a b', null, null, null, null]);
  });
});

test.each([
  ['value.at >= 2024-01-01T01:01:01Z', true],
  ['value.at < 2024-01-01T01:01:01Z', false],
  ['value.at > 2024-01-01 01:30 +01:00', true],
  ['value.at = "2024-01-01T02:01:01.123456+0100"', true],
  ['value.at > 2024-01-01T01:01:01.123456001', false],
  ['value.at < 2024-01-02', true],
  ['value.never = 2024-03-01T00:00Z', false],
  ['value.count > 4 and value.name = abc', true],
  ['value.other = 5', false],
])('times are instants, and a union is what it holds: %s is %s', async (filter, isMatch) => {
  const value =
    '{"at":"2024-01-01T01:01:01.123456Z","count":{"long":5},"name":{"string":"abc"},"other":{"x":5},"never":"2024-02-30"}';
  expect(await matches(filter, { value })).toBe(isMatch);
});

test.each([
  ['plain', 'é🪵'.repeat(3000)],
  ['JSON', `[${'1,'.repeat(4900)}2]`],
])('a %s text as long as a filter may be is found, but not with another end', async (_kind, text) => {
  const value = text.replaceAll(',', ', ');
  expect(await matches(text, { value: value.slice(0, 900) + value })).toBe(true);
  expect(await matches(text, { value: value.slice(0, -2) })).toBe(false);
});

test('an expression that the engine cannot run is refused in words', async () => {
  await expect(matches('/^(a|b)*c/', { value: 'ab'.repeat(5_000_000) })).rejects.toThrow('too complex');
});

test('a row spells out the letters that JSON has escaped, but nothing hidden', async () => {
  const value = String.raw`{"a":"\u5317\u4EAC\ud83d\ude00 \u202e\u0022\ud83d \\u5317"}`;
  const [row] = await toRows(await detecting(), stored([{ value }]).records(), ['value.a']);
  const text = String.raw`"${'北京😀'} \u202e\u0022\ud83d \\u5317"`;
  expect([row!.value!.text, row!.columns[0]!].map(({ bytes }) => Buffer.from(bytes).toString())).toEqual([
    `{"a":${text}}`,
    text,
  ]);
});

describe('matching', () => {
  const order: Content = {
    key: 'Order-007',
    value: String.raw`{"id":9007199254740993,"big":"18446744073709551615","total":0.10000000000000000001,
      "status":"paid","city":"\u4e2d\u6587 \ud83d\ude00","url":"https:\/\/example.com\/a","note":null,"ok":true,
      "name":"Ωμέγα Café","inner":"{\"code\":\"\\u00c9TE\"}","odd key":1e2,"tags":["a","b"],
      "items":[{"sku":"mug"},{"sku":"cup"}],"twice":1,"twice":2}`,
    headers: [
      ['Trace-Id', '4bf92f35'],
      ['retry', '1'],
      ['retry', '10'],
      ['empty', null],
    ],
  };

  test.each([
    'PAID',
    'order-007',
    '4BF92',
    'trace-id',
    '中文 😀',
    'https://example.com/a',
    'ΩΜΈΓΑ',
    'café',
    'éte',
    '"status": "paid"',
    '"tags": [ "a", "b" ]',
    '"code":"Éte"',
    '\\u0043af',
    '/^Order-\\d+$/',
    '/\\p{Script=Han}/',
    'key:Order-007',
    'key:Order-*',
    'key contains der',
    'value:paid',
    'header.trace-id',
    'header.empty = null',
    'header.retry = 1 and header.retry = 10',
    'header.retry > 9',
    'value.id = 9007199254740993',
    'value.id > 9007199254740992',
    'value.id = "9007199254740993"',
    'value.big > 18446744073709551614',
    'value.total > 0.1',
    'value["odd key"] = 100.0',
    'value.status = paid',
    'value.status < "pb"',
    'value.note = null',
    'value.ok = true',
    'value.gone != 1',
    'not value.gone',
    'value.city = "中文 😀"',
    'value.items[1].sku = cup',
    'value.items.sku = cup',
    'value.items[*].sku matches /^m/',
    'value.tags = b',
    'value.twice = 1 value.twice = 2',
    'partition = 2 offset <= 0',
    'time = 2024-05-17',
    'time < 2024-05-17T10:42',
    'nothing or paid',
    'not (nothing or tombstone)',
  ])('%s finds the order', async (filter) => {
    expect(await matches(filter, order)).toBe(true);
  });

  test.each([
    'unpaid',
    '/PAID/',
    'key:order-007',
    'key:Order',
    'key = null',
    'tombstone',
    'header.other',
    'header.retry = 2',
    'value.id = 9007199254740992',
    'value.total = 0.1',
    'value.status > 1',
    'value.note = "null"',
    'value.note < z',
    'value.gone = null',
    'value.sku = mug',
    'value.items[0].sku = cup',
    'value.status != paid',
    'partition != 2',
    'time > 2024-05-17T10:41',
    'paid and nothing',
    'not "paid"',
  ])('%s does not', async (filter) => {
    expect(await matches(filter, order)).toBe(false);
  });

  test('null, empty and "null" are told apart, and binary is matched as it is shown', async () => {
    const values = [null, '', 'null'];
    const found = (filter: string) => Promise.all(values.map((value) => matches(filter, { value })));
    expect(await found('value = null')).toEqual([true, false, false]);
    expect(await found('value = ""')).toEqual([false, true, false]);
    expect(await found('value = "null"')).toEqual([false, false, true]);
    expect(await matches('key:7', { key: '007' })).toBe(false);
    expect(await matches('key:7313', { key: Buffer.from('0000000000001c91', 'hex') })).toBe(true);
    const uuid = '3F2B8C1E-9D4A-4F6B-8A21-0C5E7D9B1A34';
    expect(await matches(`key:${uuid}`, { key: Buffer.from(uuid.replaceAll('-', ''), 'hex') })).toBe(true);
  });

  test('columns keep every digit, and list repeats', async () => {
    const names = [
      'value.id',
      'value.total',
      'value.items[0].sku',
      'value["odd key"]',
      'header.retry',
      'value.note',
    ];
    const [row] = await toRows(await detecting(), stored([order]).records(), [...names, 'key.id']);
    expect(row?.columns.map((cell) => cell && Buffer.from(cell.bytes).toString())).toEqual([
      '9007199254740993',
      '0.10000000000000000001',
      '"mug"',
      '1e2',
      '["1","10"]',
      'null',
      null,
    ]);
  });

  test('numbers compare as whole numbers of any length do', async () => {
    const number = fc.tuple(fc.oneof(fc.bigInt(-120n, 120n), fc.bigInt()), fc.integer({ min: -3, max: 3 }));
    await checkProperty(
      fc.property(number, number, (...pair) => {
        const [left, right] = pair.map(([digits, power]) => digits * 10n ** BigInt(power + 3));
        const [a, b] = pair.map(([digits, power]) => parseDecimal(`${digits}.0e${power}`)!);
        return Math.sign(compareDecimals(a!, b!)) === Math.sign(Number(left! - right!));
      }),
      2000,
    );
  });

  test('a path finds what JSON.parse finds', async () => {
    await checkProperty(
      fc.property(
        fc.dictionary(fc.string({ unit: 'grapheme' }), fc.jsonValue()),
        fc.nat(2),
        (object, indent) => {
          const json = Buffer.from(JSON.stringify([0, object], null, indent));
          for (const [name, value] of Object.entries(object)) {
            const found = valuesAt(json, [1, name]).map((bytes) => JSON.stringify(JSON.parse(String(bytes))));
            expect(found).toEqual([JSON.stringify(value)]);
          }
        },
      ),
      200,
    );
  });
});
