import { ErrorCode, errorName } from '../src/main/protocol/error-code.ts';
import { ProduceApi } from '../src/main/protocol/generated/produce.ts';
import type { Served } from '../test/support/serve.ts';
import { WireClient } from '../test/support/wire-client.ts';

/** The one topic of every cluster here. */
export const TOPIC = 'bench';

export function connectTo({ brokers }: Served, brokerId: number): Promise<WireClient> {
  const broker = brokers[brokerId];
  if (!broker) throw new Error(`There is no broker ${brokerId}`);
  return WireClient.connect(broker.port);
}

/** Appends the batch to each of the partitions, in one request with acks=all. */
export async function write(
  leader: WireClient,
  partitions: readonly number[],
  records: Buffer,
): Promise<void> {
  const topicData = [{ name: TOPIC, partitionData: partitions.map((index) => ({ index, records })) }];
  const { responses } = await leader.request(ProduceApi, 11, { acks: -1, timeoutMs: 30_000, topicData });
  for (const { index, errorCode } of responses.flatMap(({ partitionResponses }) => partitionResponses)) {
    if (errorCode !== ErrorCode.NONE) throw new Error(`Partition ${index} answered ${errorName(errorCode)}`);
  }
}
