import { expect, test } from 'vitest';
import { apiName } from '../../src/main/protocol/api-names.ts';
import { errorName } from '../../src/main/protocol/error-code.ts';
import { encodeResponseFrame, readRequestBody, readRequestHeader } from '../../src/main/protocol/frames.ts';
import { ApiVersionsApi } from '../../src/main/protocol/generated/api-versions.ts';
import { DeleteTopicsApi } from '../../src/main/protocol/generated/delete-topics.ts';
import { FetchApi } from '../../src/main/protocol/generated/fetch.ts';
import { Reader } from '../../src/main/protocol/reader.ts';

function bytes(text: string) {
  return Buffer.from(text.replaceAll(' ', ''), 'hex');
}

test('a classic request has no tags, and may have no client id', () => {
  const reader = new Reader(bytes('0014 0003 00000007 ffff  00000001 0001 61 00000064'));
  expect(readRequestHeader(reader)).toEqual({ apiKey: 20, apiVersion: 3, correlationId: 7, clientId: null });
  expect(readRequestBody(DeleteTopicsApi, 3, reader)).toMatchObject({ topicNames: ['a'], timeoutMs: 100 });
});

test('a flexible request keeps the int16 length of its client id, and its tags are skipped', () => {
  const reader = new Reader(bytes('0014 0004 00000007 0002 6d65 01 05 01 ff  02 02 61 00000064 00'));
  expect(readRequestHeader(reader).clientId).toBe('me');
  expect(readRequestBody(DeleteTopicsApi, 4, reader)).toMatchObject({ topicNames: ['a'], timeoutMs: 100 });
});

test('a response header has tags from the first flexible version', () => {
  const frame = (version: number) => Buffer.concat(encodeResponseFrame(DeleteTopicsApi, version, 7, {}));
  expect(frame(3)).toEqual(bytes('0000000c 00000007  00000000 00000000'));
  expect(frame(4)).toEqual(bytes('0000000b 00000007 00  00000000 01 00'));
});

test('an ApiVersions response header never has tags', () => {
  const frame = Buffer.concat(encodeResponseFrame(ApiVersionsApi, 3, 7, { errorCode: 35 }));
  expect(frame).toEqual(bytes('0000000c 00000007  0023 01 00000000 00'));
});

test('large records go out by reference, and count towards the size', () => {
  const records = Buffer.alloc(1 << 20);
  const chunks = encodeResponseFrame(FetchApi, 17, 7, { responses: [{ partitions: [{ records }] }] });
  expect(chunks.indexOf(records)).toBe(1);
  expect(chunks[0]!.readInt32BE()).toBe(Buffer.concat(chunks).length - 4);
});

test('APIs and errors have names for messages', () => {
  expect([apiName(11), apiName(-1), apiName(9999)]).toEqual(['JoinGroup', undefined, undefined]);
  expect([errorName(-1), errorName(9999)]).toEqual(['UNKNOWN_SERVER_ERROR', 'ERROR_9999']);
});
