import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { home } from '../../../src/main/admin/home.ts';
import { installKeychain } from '../../../src/main/admin/keychain.ts';
import { CachedRegistry } from '../../../src/main/admin/records/decoding/cached-registry.ts';
import { RegistryClient } from '../../../src/main/admin/records/decoding/registry-client.ts';
import { SourceDecoding } from '../../../src/main/admin/records/decoding/source-decoding.ts';
import { openDecoder } from '../../../src/main/browse/decode/decoder.ts';
import { selectRecords } from '../../../src/main/browse/search/select.ts';
import { framed, schemaText } from '../../support/schema-registry.ts';
import { hex } from '../../support/values.ts';
import { decodedTopic, testRegistry } from './topic.ts';

const settingsText = () => readFileSync(join(home(), 'settings.json'), 'utf8');
const ORDER = '{"id": 1, "status": "PAID", "total": {"amount": 1}, "placed_at": 0}';

test('a new record gets the latest version of its subject, or else the schema of the newest record', async () => {
  const { choose, encode, produce, show, api } = await decodedTopic();
  const registry = await testRegistry();
  await choose({}, registry);
  await expect(encode(ORDER, 'avro')).rejects.toMatchObject({
    field: 'value',
    message: expect.stringMatching(/^No such schema/),
  });

  const named = registry.register('shop.Note', { schema: '"string"' }).id;
  await produce(framed(named, hex('06616263')));
  expect(await encode('"x"', 'avro')).toEqual(framed(named, hex('0278')));

  const latest = registry.registerAvroOrder('t-value');
  await choose({}, registry);
  expect((await show(await encode(ORDER, 'avro'))).schema).toBe(
    `Avro shop.Order, schema ${latest} of the registry`,
  );
  expect(await encode('{"a": 1}', 'json')).toEqual(Buffer.from('{"a": 1}'));
  const { key, value } = await api['decoding.schemas']({ topic: 't' });
  expect(key.schema).toBeNull();
  expect((await show(await encode(value.schema!.example, 'avro'))).problem).toBeNull();
});

test('each way in which a schema cannot be had is named', async () => {
  const { choose, show } = await decodedTopic();
  const registry = await testRegistry();
  const references = [{ name: 'shop/money.proto', subject: 'shop/money.proto', version: 3 }];
  registry.register('a', {
    schemaType: 'PROTOBUF',
    schema: schemaText('proto/shop/order.proto'),
    references,
  });
  registry.register('b', { schemaType: 'PROTOBUF', schema: schemaText('proto/shop/money.proto') });
  await choose({}, registry);
  const problem = async (...given: Parameters<typeof show>) => (await show(...given)).problem;
  const body = hex('0801120474657374');

  expect(await problem(framed(1, body, [0]))).toBe(
    'Schema 1: It refers to version 3 of shop/money.proto, which the registry lacks.',
  );
  expect(await problem(framed(2, body, [2, 2]))).toBe('There is no message at index 1 in schema 2.');
  expect(await problem(framed(2, body, [0]), 'avro')).toBe('Schema 2 of the registry is Protobuf, not Avro.');
  expect(await problem(framed(9, body, [0]))).toBe('The registry has no schema 9.');
  expect((await show(framed(9, body, [0]), 'protobuf')).text).toBe('{"1":1,"2":"test"}');
  await registry.close();
  expect(await problem(framed(3, body))).toMatch(
    /^Schema 3: Cannot reach the registry at http:\/\/127\.0\.0\.1:\d+: /,
  );
});

test('a search finds a framed value of 8 bytes, which also looks like an integer', async () => {
  const { choose, produce, context } = await decodedTopic();
  const registry = await testRegistry();
  const { id } = registry.register('t-value', {
    schema: JSON.stringify({ type: 'record', name: 'K', fields: [{ name: 'code', type: 'string' }] }),
  });
  await choose({}, registry);
  await produce(framed(id, hex('046162')));
  const found: bigint[] = [];
  for await (const { records } of selectRecords(context, {
    topics: ['t'],
    isolation: 'committed',
    filter: 'code',
  })) {
    found.push(...records.map(({ offset }) => offset));
  }
  expect(found).toEqual([0n]);
});

test('integers that look like frames neither fail nor flood the registry', async () => {
  const { choose, context } = await decodedTopic();
  const registry = await testRegistry();
  await choose({}, registry);
  const records = Array.from({ length: 1000 }, (_, id) => ({
    key: null,
    value: framed(id + 1, hex('000000')),
  }));
  const decoder = await openDecoder(context, 't');
  await decoder.prepare(records);
  expect(new Set(records.map((record) => decoder.decode(record, 'value')?.format))).toEqual(new Set(['int']));
  expect(registry.requests.length).toBeLessThan(60);
});

test('a schema is fetched once, again after a minute, and kept while the registry is away', async () => {
  const registry = await testRegistry();
  let nowMs = 0;
  const cached = new CachedRegistry(
    new RegistryClient({ address: registry.address, username: '' }),
    () => nowMs,
  );
  const textOfFirst = async () => (await cached.byId(1))?.documents[0]?.text;
  registry.register('a', { schema: '"int"' });
  expect(await Promise.all([textOfFirst(), textOfFirst()])).toEqual(['"int"', '"int"']);
  registry.reset();
  registry.register('a', { schema: '"long"' });
  expect(await textOfFirst()).toBe('"int"');
  expect(registry.requests).toHaveLength(1);
  nowMs += 60_000;
  expect(await textOfFirst()).toBe('"long"');
  await registry.close();
  nowMs += 60_000;
  expect(await textOfFirst()).toBe('"long"');
});

test('a long job asks again for a schema that the registry was away for', async () => {
  const { context, choose } = await decodedTopic();
  const registry = await testRegistry();
  const { id } = registry.register('t-value', { schema: '"string"' });
  await choose({ format: 'avro' }, registry);
  const record = { key: null, value: framed(id, hex('0261')) };
  const decoder = await openDecoder(context, 't');
  const read = () => decoder.prepare([record]).then(() => decoder.decode(record, 'value'));
  vi.spyOn(context.host, 'schemaById').mockRejectedValueOnce(new Error('It is away.'));

  expect((await read())?.problem).toContain('It is away.');
  vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 10_000);
  expect(String((await read())?.text)).toBe('"a"');
});

test('an address is tried before it is saved, and the field at fault is named', async () => {
  const { choose, api } = await decodedTopic();
  const { address } = await testRegistry('ada:s@crét');
  const website = createServer((request, response) =>
    request.url!.startsWith('/moved')
      ? response.writeHead(301, { location: address }).end()
      : response.end('<html>'),
  ).listen(0, '127.0.0.1');
  await once(website, 'listening');
  onTestFinished(() => website.close().closeAllConnections());
  const site = `127.0.0.1:${(website.address() as AddressInfo).port}`;
  const refusal = (login: Parameters<typeof choose>[1]) =>
    choose({}, login).catch(({ field, message }) => `${field}: ${message}`);

  expect(await refusal({ address })).toBe(
    'registry.username: The registry asks for a user name and password.',
  );
  expect(await refusal({ address, username: 'ada', password: 'x' })).toBe(
    'registry.password: The registry refuses the password of ada.',
  );
  expect(await refusal({ address: site })).toBe(
    `registry.address: What answers at http://${site}, with HTTP 200, is not a schema registry.`,
  );
  expect(await refusal({ address: `${site}/moved` })).toMatch(/^registry.address: .* redirects to /);
  expect(await refusal({ address: 'file:///schemas' })).toMatch(/^registry.address: Give one address/);
  expect((await api['decoding.settings']({ topic: 't' })).registry).toBeNull();

  expect(await refusal({ address: ` ${address.replace('//', '//ada:s%40crét@')}/ ` })).toBeNull();
  expect((await api['decoding.settings']({ topic: 't' })).registry).toEqual({
    address,
    username: 'ada',
    hasPassword: true,
  });
});

test('a password is stored only sealed, and goes to no other registry', async () => {
  const { choose } = await decodedTopic();
  const [registry, other] = [await testRegistry('ada:secret'), await testRegistry('ada:secret')];
  registry.register('a', { schema: '"int"' });
  const account = { address: registry.address, username: 'ada' };
  const afterRestart = () => new SourceDecoding(null).host.schemaById(1);

  await choose({}, { ...account, password: 'secret' });
  expect(settingsText()).not.toMatch(/secret|sealed/i);
  await expect(afterRestart()).rejects.toThrow('The registry asks for the password of ada.');
  vi.stubEnv('CORDWOOD_REGISTRY_PASSWORD', 'secret');
  expect(await afterRestart()).toMatchObject({ format: 'avro' });
  vi.stubEnv('CORDWOOD_REGISTRY_PASSWORD', undefined);

  const reversed = (bytes: Buffer) => Buffer.from(bytes).reverse();
  installKeychain({
    seal: async (text) => reversed(Buffer.from(text)),
    unseal: async (sealed) => reversed(sealed).toString(),
  });
  onTestFinished(() => installKeychain(null));
  await choose({}, { ...account, password: 'secret' });
  await choose({ format: 'hex' }, account);
  expect(settingsText()).not.toContain('secret');
  expect(await afterRestart()).toMatchObject({ format: 'avro' });
  await expect(choose({}, { ...account, address: other.address })).rejects.toThrow('asks for the password');
});
