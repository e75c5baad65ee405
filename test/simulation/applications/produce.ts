import { buildBatch } from '../../../src/main/format/build-batch.ts';
import { ProduceApi, type ProduceResponse } from '../../../src/main/protocol/generated/produce.ts';
import { produceRequest } from '../../support/kafka-calls.ts';
import type { Ledger } from './ledger.ts';
import type { Stage } from './stage.ts';

export interface NewRecord {
  key: string;
  value: string | null;
}

/** A few keys are busy and the rest are rare, so that some old records stay the last of their key. */
export function randomRecords(stage: Stage, { policy }: Ledger) {
  const { random } = stage.world;
  return Array.from({ length: random.between(1, 4) }, () => ({
    key: `key-${random.delayMs(60)}`,
    value:
      policy.compacts && random.chance(0.25)
        ? null
        : stage.unique('value-').padEnd(random.between(10, 90), '.'),
  }));
}

export function produceCall(
  { world }: Stage,
  partition: Ledger,
  records: NewRecord[],
  producer?: { transactionalId: string; id: bigint; epoch: number; baseSequence: number },
) {
  const timestamp = BigInt(world.time.wallMs);
  const { bytes } = buildBatch(
    records.map(({ key, value }) => ({
      timestamp,
      key: Buffer.from(key),
      value: value === null ? null : Buffer.from(value),
      headers: [],
    })),
    producer && { producer, transactional: true },
  );
  const options = { partition: partition.index, acks: producer ? -1 : 1, timeoutMs: 1000 };
  return {
    api: ProduceApi,
    version: 11,
    to: partition,
    request: () => ({
      ...produceRequest(partition.topic, bytes, options),
      transactionalId: producer?.transactionalId ?? null,
    }),
    codeOf: ({ responses }: ProduceResponse) => responses[0]!.partitionResponses[0]!.errorCode,
  };
}
