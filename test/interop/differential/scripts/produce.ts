import {
  ProduceApi,
  type ProduceRequest,
  type ProduceResponse,
} from '../../../../src/main/protocol/generated/produce.ts';
import { batch, recordsAt, type BatchSpec } from '../batch.ts';
import { script, TIMEOUT_MS, type Scenario, type Stage } from '../stage.ts';

type ProduceStage = Stage<ProduceRequest, ProduceResponse>;

const GZIP = 1;
const TRANSACTIONAL = 0x10;
const CONTROL = 0x20;

function request(name: string, records: Buffer, acks = -1, index = 0) {
  return { acks, timeoutMs: TIMEOUT_MS, topicData: [{ name, partitionData: [{ index, records }] }] };
}

async function produceEach(stage: ProduceStage, batches: Buffer[]) {
  const replies = [];
  for (const records of batches) replies.push(await stage.ask(request(stage.topic, records)));
  return replies;
}

/** Compares the replies, and then the log byte for byte. */
function appending(batches: Buffer[], configs = {}): Scenario<ProduceRequest, ProduceResponse> {
  return async (stage) => {
    await stage.createTopic(1, configs);
    return { replies: await produceEach(stage, batches), stored: await stage.stored() };
  };
}

/** Kafka checks compressed and plain batches in separate code. */
function plainAndCompressed(title: string, spec: BatchSpec, configs = {}) {
  const compressed = { ...spec, attributes: (spec.attributes ?? 0) | GZIP };
  return {
    [title]: appending([batch(spec)], configs),
    [`${title}, compressed`]: appending([batch(compressed)], configs),
  };
}

function sequenced(baseSequence: number, count = 1, producerEpoch = 0) {
  return batch({
    producerId: 7n,
    producerEpoch,
    baseSequence,
    records: Array.from({ length: count }, () => ({})),
  });
}

function withByte(position: number, value: number) {
  const bytes = batch();
  bytes[position] = value;
  return bytes;
}

export const produce = script(ProduceApi, {
  'batches get consecutive offsets': appending([
    batch({ records: recordsAt(0, 5, 2) }),
    batch({ records: recordsAt(9, 8), attributes: GZIP }),
    batch(),
  ]),
  async 'acks of 1, 2 and -2'(stage) {
    await stage.createTopic();
    const replies = await Promise.all(
      [1, 2, -2].map((acks) => stage.ask(request(stage.topic, batch(), acks))),
    );
    return { replies, stored: await stage.stored() };
  },
  async 'acks of 0 gets no reply'(stage) {
    await stage.createTopic();
    stage.client.send(ProduceApi, stage.version, request(stage.topic, batch(), 0));
    return stage.ask(request(stage.topic, batch()));
  },
  async 'acks of 0 closes the connection on an error'(stage) {
    stage.client.send(ProduceApi, stage.version, request(stage.topic, batch(), 0));
    await stage.client.closed;
    return 'closed';
  },
  'an unknown topic': (stage) => stage.ask(request(stage.topic, batch())),
  'an illegal topic name': (stage) => stage.ask(request('a/b', batch())),
  async 'partitions succeed and fail apart'(stage) {
    await stage.createTopic(2);
    const partitionData = [
      { index: 0, records: batch() },
      { index: 1, records: withByte(65, 0xff) },
      { index: 2, records: batch() },
      { index: -1, records: batch() },
    ];
    return stage.ask({ acks: -1, timeoutMs: TIMEOUT_MS, topicData: [{ name: stage.topic, partitionData }] });
  },
  'min.insync.replicas above the replica count': appending([batch()], { 'min.insync.replicas': '2' }),

  'a bad checksum': appending([withByte(65, 0xff)]),
  'no bytes of records': appending([Buffer.alloc(0)]),
  'a batch cut inside its header': appending([batch().subarray(0, 30)]),
  'a batch cut inside its records': appending([batch().subarray(0, -1)]),
  'a length below that of a header': appending([withByte(11, 5)]),
  'two batches for one partition': appending([Buffer.concat([batch(), batch()])]),
  'magic 1': appending([batch({ magic: 1 })]),
  'magic 3': appending([batch({ magic: 3 })]),
  'an unknown codec': appending([batch({ attributes: 5 })]),
  'bytes that are not in their codec': appending([2, 3, 4].map((attributes) => batch({ attributes }))),
  ...plainAndCompressed('a base offset other than 0', { baseOffset: 5n }),
  ...plainAndCompressed('no records', { records: [] }),
  ...plainAndCompressed('a count that the last offset contradicts', { lastOffsetDelta: 3 }),
  ...plainAndCompressed('fewer records than counted', { recordCount: 2, lastOffsetDelta: 1 }),
  ...plainAndCompressed('more records than counted', {
    records: [{}, {}],
    recordCount: 1,
    lastOffsetDelta: 0,
  }),
  ...plainAndCompressed('offsets out of order', { records: [{ offsetDelta: 1 }, { offsetDelta: 0 }] }),
  ...plainAndCompressed('a record cut short', { edit: (records) => records.subarray(0, -2) }),
  ...plainAndCompressed('a negative header count', {
    edit: (records) => records.fill(1, records.length - 1),
  }),
  ...plainAndCompressed('a control batch', { attributes: CONTROL }),
  ...plainAndCompressed('a wrong max timestamp', { records: recordsAt(0, 9, 3), maxTimestamp: -1n }),
  ...plainAndCompressed('no timestamp', { baseTimestamp: -1n }),
  ...plainAndCompressed('a timestamp far in the future', { baseTimestamp: 2n ** 50n }),
  ...plainAndCompressed('a timestamp older than allowed', {}, { 'message.timestamp.before.max.ms': '1000' }),
  ...plainAndCompressed(
    'a keyless record on a compacted topic',
    { records: [{ key: 'a' }, {}, { key: 'b' }, {}] },
    { 'cleanup.policy': 'compact' },
  ),
  ...plainAndCompressed('a claim to log append time', { attributes: 0x08 }),
  'a first sequence above 0': appending([sequenced(5)]),
  'stray bytes after the batch': appending([Buffer.concat([batch(), Buffer.alloc(3)])]),
  'batches at and above max.message.bytes': appending([batch(), batch({ records: [{ value: 'values' }] })], {
    'max.message.bytes': String(batch().length),
  }),
  'a topic whose compression.type is uncompressed': appending([batch({ attributes: GZIP })], {
    'compression.type': 'uncompressed',
  }),
  async 'a topic with log append time'(stage) {
    await stage.createTopic(1, { 'message.timestamp.type': 'LogAppendTime' });
    const [reply] = await produceEach(stage, [batch()]);
    const stored = await stage.stored();
    const { logAppendTimeMs } = reply!.responses[0]!.partitionResponses[0]!;
    return {
      reply,
      attributes: stored.readInt16BE(21),
      stamped: stored.readBigInt64BE(35) === logAppendTimeMs,
    };
  },

  'sequences in order': appending([sequenced(0, 2), sequenced(2, 3), sequenced(5)]),
  'a repeat of each of the last six batches': appending(
    [0, 1, 2, 3, 4, 5, 5, 1, 0].map((first) => sequenced(first)),
  ),
  'a repeat that overlaps': appending([sequenced(0, 3), sequenced(0, 2), sequenced(2, 2)]),
  'a gap in the sequence': appending([sequenced(0), sequenced(2), sequenced(1)]),
  'a first sequence above 0 after other records': appending([batch(), sequenced(5)]),
  'a sequence that wraps': appending([batch(), sequenced(0x7ffffffe, 3), sequenced(1)]),
  'a producer id without a sequence': appending([sequenced(-1)]),
  'a higher epoch, then a lower': appending([
    sequenced(0),
    sequenced(1, 1, 1),
    sequenced(0, 1, 1),
    sequenced(1),
  ]),
  'sequences without a producer id': appending(
    [0, 0].map((baseSequence) => batch({ producerEpoch: 0, baseSequence })),
  ),
  'a transactional batch outside a transaction': appending([
    batch({ attributes: TRANSACTIONAL, producerId: 7n, producerEpoch: 0, baseSequence: 0 }),
  ]),
});
