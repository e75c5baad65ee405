import type { Draft } from '../../src/main/protocol/api-codec.ts';
import { type CreatableTopic, CreateTopicsApi } from '../../src/main/protocol/generated/create-topics.ts';
import { FetchApi, type FetchPartition, type FetchRequest } from '../../src/main/protocol/generated/fetch.ts';
import { ListOffsetsApi } from '../../src/main/protocol/generated/list-offsets.ts';
import { MetadataApi } from '../../src/main/protocol/generated/metadata.ts';
import { ProduceApi } from '../../src/main/protocol/generated/produce.ts';
import { valuesIn } from './batches.ts';
import type { WireClient } from './wire-client.ts';

export function produceRequest(
  topic: string,
  records: Buffer | null,
  { partition = 0, acks = -1, timeoutMs = 30_000 } = {},
) {
  return { acks, timeoutMs, topicData: [{ name: topic, partitionData: [{ index: partition, records }] }] };
}

export async function produce(client: WireClient, ...request: Parameters<typeof produceRequest>) {
  const { responses } = await client.request(ProduceApi, 11, produceRequest(...request));
  return responses[0]!.partitionResponses[0]!;
}

export async function fetchFrom(
  client: WireClient,
  topic: string,
  partition: Draft<FetchPartition> = {},
  request: Draft<FetchRequest> = {},
) {
  const topics = [{ topic, partitions: [{ partitionMaxBytes: 1 << 20, ...partition }] }];
  const { responses } = await client.request(FetchApi, 12, { topics, ...request });
  return responses[0]!.partitions[0]!;
}

export async function consumeAll(client: WireClient, topic: string, partition = 0): Promise<string[]> {
  let values: string[] = [];
  for (;;) {
    const { records, errorCode } = await fetchFrom(client, topic, {
      partition,
      fetchOffset: BigInt(values.length),
    });
    if (errorCode !== 0) throw new Error(`Fetching ${topic}-${partition} gave error ${errorCode}`);
    if (!records?.length) return values;
    values = values.concat(valuesIn(records));
  }
}

export async function listOffset(client: WireClient, name: string, timestamp: bigint) {
  const { topics } = await client.request(ListOffsetsApi, 9, {
    replicaId: -1,
    topics: [{ name, partitions: [{ timestamp }] }],
  });
  return topics[0]!.partitions[0]!;
}

export async function createTopic(
  client: WireClient,
  topic: Draft<CreatableTopic>,
  configs: Record<string, string> = {},
) {
  const entries = Object.entries(configs).map(([name, value]) => ({ name, value }));
  const request = { topics: [{ numPartitions: -1, replicationFactor: -1, configs: entries, ...topic }] };
  return (await client.request(CreateTopicsApi, 7, request)).topics[0]!;
}

export async function describeTopic(client: WireClient, name: string, allowAutoTopicCreation = false) {
  return (await client.request(MetadataApi, 12, { topics: [{ name }], allowAutoTopicCreation })).topics[0]!;
}
