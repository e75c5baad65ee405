import { type Batch, isControl, readBatchSize, toBatch } from '../../../../src/main/format/record-batch.ts';
import { readRecords } from '../../../../src/main/format/records.ts';
import { DescribeProducersApi } from '../../../../src/main/protocol/generated/describe-producers.ts';
import { FetchApi } from '../../../../src/main/protocol/generated/fetch.ts';
import { ListOffsetsApi } from '../../../../src/main/protocol/generated/list-offsets.ts';
import { MetadataApi } from '../../../../src/main/protocol/generated/metadata.ts';
import { requireSuccess, type Stage, TIMEOUT_MS } from '../stage.ts';

/** Fetches whose batches are decoded, since producer ids and the times of markers differ between brokers. */

const DELETE_HORIZON = 0x40;

export function batchesIn(bytes: Buffer): Batch[] {
  const batches = [];
  for (let at = 0; at < bytes.length; at += readBatchSize(bytes, at)) {
    batches.push(toBatch(bytes.subarray(at, at + readBatchSize(bytes, at))));
  }
  return batches;
}

/** The bytes of a marker's key and value are the same on both. */
export function recordsOf(stored: Batch) {
  const encoding = isControl(stored.header) ? 'hex' : 'utf8';
  return [...readRecords(stored)].map(({ offset, key, value }) => ({
    offset,
    key: key?.toString(encoding),
    value: value?.toString(encoding),
  }));
}

function outline(stored: Batch) {
  const { baseOffset, lastOffset, attributes, producerId, producerEpoch, baseSequence } = stored.header;
  return {
    baseOffset,
    lastOffset,
    attributes,
    producerId,
    producerEpoch,
    baseSequence,
    records: recordsOf(stored),
  };
}

/** All of a partition from that offset, whatever its segments. */
export async function readFrom(
  stage: Stage,
  topic: string,
  partition = 0,
  fetchOffset = 0n,
): Promise<Batch[]> {
  const topics = [{ topic, partitions: [{ partition, fetchOffset, partitionMaxBytes: 1 << 24 }] }];
  const reply = (await stage.client.request(FetchApi, 12, { topics })).responses[0]!.partitions[0]!;
  requireSuccess(reply);
  const batches = batchesIn(reply.records!);
  const last = batches.at(-1);
  return last ? [...batches, ...(await readFrom(stage, topic, partition, last.header.lastOffset + 1n))] : [];
}

export async function fetchAt(
  stage: Stage,
  fetchOffset: bigint,
  { isolationLevel = 1, partition = 0, partitionMaxBytes = 1 << 20, isCompacted = false } = {},
) {
  const { topic } = stage;
  const { topicId } = (await stage.peek(MetadataApi, { topics: [{ name: topic }] })).topics[0]!;
  const topics = [{ topic, topicId, partitions: [{ partition, fetchOffset, partitionMaxBytes }] }];
  return stage.call(
    FetchApi,
    { isolationLevel, topics },
    {
      view({ responses }) {
        const { records, ...rest } = responses[0]!.partitions[0]!;
        const batches = batchesIn(records!).map(outline);
        if (!isCompacted) return { ...rest, batches };
        // The rest depends on how many passes the cleaner has made.
        return batches.map((kept) => ({ ...kept, attributes: kept.attributes & ~DELETE_HORIZON }));
      },
    },
  );
}

export function listOffset(stage: Stage, timestamp: bigint, isolationLevel = 1) {
  const topics = [{ name: stage.topic, partitions: [{ timestamp }] }];
  return stage.call(ListOffsetsApi, { replicaId: -1, isolationLevel, timeoutMs: TIMEOUT_MS, topics });
}

export function describeProducersOf(stage: Stage, partitionIndexes = [0, 1]) {
  return stage.call(DescribeProducersApi, { topics: [{ name: stage.topic, partitionIndexes }] });
}
