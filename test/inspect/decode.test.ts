import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildBatch } from '../../src/main/format/build-batch.ts';
import { BatchAttribute, BatchField } from '../../src/main/format/record-batch.ts';
import { decodeRecord } from '../../src/main/inspect/decode/decode-record.ts';
import { dumpJson, dumpText, ofType, writeSegment } from '../support/dumps.ts';
import { scratchFolder } from '../support/scratch.ts';
import { hex } from '../support/values.ts';

const compact = (text: string) => [text.length + 1, ...Buffer.from(text)];
const config = (resourceType: number, name: string, version = 0) =>
  Buffer.from([1, 4, version, resourceType, ...compact('0'), ...compact(name), ...compact('hunter2'), 0]);
const SCRAM = Buffer.from([
  1,
  11,
  0,
  ...compact('app'),
  1,
  ...['hunter2', 'hunter2', 'hunter2'].flatMap(compact),
  0,
  0,
  16,
  0,
  0,
]);
const TOKEN = Buffer.from([
  1,
  10,
  0,
  ...compact('User:a'),
  ...compact('User:a'),
  1,
  ...Buffer.alloc(24),
  ...compact('hunter2'),
  0,
]);
const batchesOf = (values: Buffer[]) =>
  values.map((value) => buildBatch([{ timestamp: 1n, key: null, value, headers: [] }]));

test("an old broker's offset key goes with any version of the value", () => {
  const value = hex('0001 0000000000000007 0000 0000000000000001 0000000000000002');
  expect(decodeRecord('offsets', hex('0000 0001 67 0001 74 00000003'), value)).toMatchObject({
    key: { group: 'g', topic: 't', partition: 3 },
    value: { offset: 7n, metadata: '', commitTimestamp: 1n, expireTimestamp: 2n },
  });
});

test('unknown types and versions are opaque, and keep what could be read', () => {
  expect(decodeRecord('offsets', hex('0063 00'), hex('00'))).toMatchObject({
    name: null,
    typeId: 99,
    problem: 'record type 99 is unknown',
  });
  expect(decodeRecord('offsets', hex('0002 0001 67'), hex('0009 00'))).toMatchObject({
    name: 'GroupMetadata',
    key: { group: 'g' },
    value: null,
    problem: 'version 9 of GroupMetadataValue is unknown',
  });
  expect(decodeRecord('control', hex('0000 0063'), null).problem).toBe('control type 99 is unknown');
});

test.each([
  [4, 'listener.name.internal.ssl.keystore.password', true],
  [4, 'listener.name.a.plain.sasl.jaas.config', true],
  [4, 'ssl.keystore.key', true],
  [4, 'vendor.plugin.pin', true],
  [2, 'vendor.api.secret', true],
  [4, 'ssl.keystore.location', false],
  [4, 'min.insync.replicas', false],
  [2, 'retention.ms', false],
])('for resource type %i, %s is hidden: %s', (resourceType, name, isHidden) => {
  const { value } = decodeRecord('cluster-metadata', null, config(resourceType, name));
  expect(value).toMatchObject({ name, value: isHidden ? '[hidden]' : 'hunter2' });
});

test('a dump prints no secret in any form until asked', () => {
  const root = scratchFolder();
  const secrets = [config(4, 'ssl.key.password'), SCRAM, TOKEN];
  const unreadable = [config(4, 'ssl.key.password', 9), SCRAM.subarray(0, -1), Buffer.from('\u0007hunter2')];
  const segment = writeSegment(
    join(root, '__cluster_metadata-0'),
    0n,
    batchesOf([SCRAM, ...secrets, ...unreadable]),
  );
  // Damage that makes the first batch look like a control batch.
  const bytes = readFileSync(segment.path);
  bytes.writeInt16BE(BatchAttribute.control, BatchField.attributes);
  writeFileSync(segment.path, bytes);
  const renamed = join(root, 'copy.log');
  renameSync(writeSegment(root, 0n, batchesOf(secrets)).path, renamed);

  for (const path of [segment.path, renamed]) {
    for (const decoder of [undefined, 'none', 'offsets'] as const) {
      const options = { decoder, damaged: true };
      expect(dumpText(path, options)).not.toMatch(/hunter2|aHVudGVyMg/);
      const lines = dumpJson(path, options);
      expect(JSON.stringify(lines)).not.toMatch(/hunter2|aHVudGVyMg/);
      expect(
        new Set(ofType(lines, 'record', 'damagedRecord').map(({ value }) => JSON.stringify(value))),
      ).toEqual(new Set(['{"hidden":true}']));
    }
    expect(dumpText(path, { showSecrets: true })).toContain('hunter2');
  }
});
