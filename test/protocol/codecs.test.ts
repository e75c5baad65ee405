import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { messageCodec, type ApiCodec, type Draft } from '../../src/main/protocol/api-codec.ts';
import { FetchApi } from '../../src/main/protocol/generated/fetch.ts';
import { MetadataApi } from '../../src/main/protocol/generated/metadata.ts';
import { ProduceApi } from '../../src/main/protocol/generated/produce.ts';
import { MalformedMessage, MAX_ARRAY_ELEMENTS, Reader } from '../../src/main/protocol/reader.ts';
import { struct } from '../../src/main/protocol/struct.ts';
import { ZERO_UUID } from '../../src/main/protocol/uuid.ts';
import { uint16 } from '../../src/main/protocol/wire-types.ts';
import { Writer } from '../../src/main/protocol/writer.ts';

const TOPIC_ID = 'q1Sh-9_ISia_zwGINzRvyQ';

function versionsOf({ versions: { min, max } }: { versions: { min: number; max: number } }) {
  return Array.from({ length: max - min + 1 }, (_, index) => min + index);
}

function encodeRequest<Request>(
  api: ApiCodec<Request, object>,
  version: number,
  request: NoInfer<Draft<Request>>,
) {
  const writer = new Writer();
  api.writeRequest(writer, version, request);
  return Buffer.concat(writer.finish());
}

function hex(text: string) {
  return new Reader(Buffer.from(text.replaceAll(' ', ''), 'hex'));
}

const fetchRequest = {
  maxWaitMs: 500,
  clusterId: 'cluster',
  replicaState: { replicaId: 2, replicaEpoch: 2n ** 62n },
  topics: [{ topic: '薪', topicId: TOPIC_ID, partitions: [{ partition: 7, fetchOffset: 2n ** 63n - 1n }] }],
};

describe('a round trip', () => {
  test.each(versionsOf(FetchApi))('of Fetch v%i keeps its own fields and defaults the others', (version) => {
    const request = FetchApi.readRequest(new Reader(encodeRequest(FetchApi, version, fetchRequest)), version);
    expect(request).toMatchObject({
      maxWaitMs: 500,
      maxBytes: 0x7fffffff,
      clusterId: version >= 12 ? 'cluster' : null,
      replicaState: version >= 15 ? fetchRequest.replicaState : { replicaId: -1, replicaEpoch: -1n },
      topics: [
        {
          topic: version <= 12 ? '薪' : '',
          topicId: version >= 13 ? TOPIC_ID : ZERO_UUID,
          partitions: [{ partition: 7, fetchOffset: 2n ** 63n - 1n, currentLeaderEpoch: -1 }],
        },
      ],
    });
  });

  test.each(versionsOf(ProduceApi))('of Produce v%i gives records as a view of the request', (version) => {
    const partitionData = [
      { records: Buffer.from('batch') },
      { records: Buffer.alloc(0) },
      { records: null },
    ];
    const bytes = encodeRequest(ProduceApi, version, { topicData: [{ partitionData }] });
    const decoded = ProduceApi.readRequest(new Reader(bytes), version).topicData[0]!.partitionData;
    expect(decoded).toMatchObject(partitionData);
    bytes.write('B', bytes.indexOf('batch'));
    expect(String(decoded[0]!.records)).toBe('Batch');
  });

  test.each(versionsOf(MetadataApi).slice(1))('of Metadata v%i tells null from empty', (version) => {
    for (const topics of [null, []]) {
      const bytes = encodeRequest(MetadataApi, version, { topics });
      expect(MetadataApi.readRequest(new Reader(bytes), version).topics).toEqual(topics);
    }
  });

  test.each([
    [null, 'ff'],
    [{ port: 65_535 }, '01ffff'],
  ])('of a message outside any frame marks the struct %j with a byte', (endpoint, bytes) => {
    const codec = messageCodec(
      { versions: '0', flexible: 'none' },
      struct<{ endpoint: { port: number } | null }>({
        endpoint: { type: struct<{ port: number }>({ port: { type: uint16 } }), nullable: '0+' },
      }),
    );
    const writer = new Writer();
    codec.write(writer, 0, { endpoint });
    expect(Buffer.concat(writer.finish()).toString('hex')).toBe(bytes);
    expect(codec.read(hex(bytes), 0)).toEqual({ endpoint });
  });

  test('shares no default with the next message', () => {
    const read = () => FetchApi.readRequest(new Reader(encodeRequest(FetchApi, 4, {})), 4);
    const first = read();
    first.replicaState.replicaId = 9;
    first.forgottenTopicsData.push({ topic: 'a', topicId: ZERO_UUID, partitions: [] });
    expect(read()).toMatchObject({ replicaState: { replicaId: -1 }, forgottenTopicsData: [] });
  });
});

describe('reading', () => {
  test('skips tagged fields that it does not know', () => {
    const reader = hex('01 01 00 00  01 63 02 abcd');
    expect(MetadataApi.readRequest(reader, 9)).toMatchObject({ topics: [], allowAutoTopicCreation: true });
    expect(reader.remaining).toBe(0);
  });

  test.each([
    ['a count beyond the bytes present', 1, '7fffffff 0000', /claims 2147483647 elements, but only 2 bytes/],
    ['a compact count beyond them', 9, 'ffffffff0f', /claims 4294967294 elements/],
    ['a null array where none is allowed', 0, 'ffffffff', /at byte 4: a field that cannot be null/],
    ['a null string where none is allowed', 1, '00000001 ffff', /cannot be null/],
    ['a string that is cut short', 1, '00000001 0005 6162', /expected 5 more bytes, but 2 remain/],
    ['a compact string that no classic one could hold', 9, '02 818002', /32768 bytes is too long/],
    ['a varint of more than 32 bits', 9, 'ffffffff1f', /varint/],
    ['a varint that never ends', 9, '808080808080', /varint/],
  ])('refuses %s', (_, version, bytes, message) => {
    expect(() => MetadataApi.readRequest(hex(bytes), version)).toThrow(message);
  });

  test('refuses a tagged field whose size is wrong', () => {
    const bytes = encodeRequest(FetchApi, 12, { clusterId: 'abc' });
    bytes[bytes.length - 5] = 3;
    expect(() => FetchApi.readRequest(new Reader(bytes), 12)).toThrow(/clusterId is not the 3 bytes/);
  });

  test('caps the elements of all arrays together', () => {
    const partitions = Array.from({ length: MAX_ARRAY_ELEMENTS / 2 }, () => 0);
    const read = (arrays: number) => {
      const forgottenTopicsData = Array.from({ length: arrays }, () => ({ partitions }));
      return FetchApi.readRequest(new Reader(encodeRequest(FetchApi, 7, { forgottenTopicsData })), 7);
    };
    expect(read(1).forgottenTopicsData[0]!.partitions.length).toBe(partitions.length);
    expect(() => read(2)).toThrow(/more than 1000000 elements/);
  });

  test.each(versionsOf(FetchApi))('refuses Fetch v%i cut at any byte', (version) => {
    const bytes = encodeRequest(FetchApi, version, fetchRequest);
    for (let length = 0; length < bytes.length; length++) {
      const reader = new Reader(bytes.subarray(0, length));
      expect(() => FetchApi.readRequest(reader, version)).toThrow(MalformedMessage);
    }
  });

  test('gives a message or MalformedMessage, whatever bytes are changed', () => {
    const changes = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 });
    fc.assert(
      fc.property(fc.constantFrom(...versionsOf(FetchApi)), changes, (version, edits) => {
        const bytes = encodeRequest(FetchApi, version, fetchRequest);
        for (const [position, value] of edits) bytes[position % bytes.length] = value;
        try {
          return Array.isArray(FetchApi.readRequest(new Reader(bytes), version).topics);
        } catch (error) {
          return error instanceof MalformedMessage;
        }
      }),
      { numRuns: 5000 },
    );
  });
});

describe('writing', () => {
  test('refuses what the version cannot carry', () => {
    expect(() => encodeRequest(MetadataApi, 0, { topics: null })).toThrow(/cannot be null/);
    expect(() => encodeRequest(MetadataApi, 1, { topics: [{ name: 'é'.repeat(16_384) }] })).toThrow(
      /too long/,
    );
    expect(() => encodeRequest(MetadataApi, 12, { topics: [{ topicId: 'short' }] })).toThrow(
      /not a Kafka UUID/,
    );
  });

  test('keeps the order of copied and referenced bytes', () => {
    const piece = fc.tuple(fc.oneof(fc.nat(300), fc.nat(5000)), fc.nat(255));
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        const buffers = pieces.map(([length, fill]) => Buffer.alloc(length, fill));
        const writer = new Writer();
        for (const buffer of buffers) writer.bytes(buffer);
        const expected = Buffer.concat(buffers);
        return writer.byteCount === expected.length && Buffer.concat(writer.finish()).equals(expected);
      }),
    );
  });
});
