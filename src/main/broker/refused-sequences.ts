import { BATCH_HEADER_BYTES, type BatchHeader, readBatchHeader } from '../format/record-batch.ts';
import type { ProducerState } from '../log/producer-state.ts';
import { ErrorCode } from '../protocol/error-code.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { Client } from './api.ts';

/** More than the partitions that one connection can write to. */
const MAX_REMEMBERED = 50_000;

const byConnection = new WeakMap<Client, Map<string, number>>();

/**
 * A log takes any first sequence from a producer that it does not know. So if a producer's first batch
 * is refused, say for too few replicas, the one pipelined behind it could overtake it, and the client
 * would then take the first for delivered. Both travel on one connection, so each remembers its refusals.
 */
export function noteRefusal(client: Client, partition: string, records: Buffer | null): void {
  const header = records && records.length >= BATCH_HEADER_BYTES ? readBatchHeader(records) : null;
  if (!header || header.producerId < 0n) return;
  const refused = byConnection.get(client) ?? new Map<string, number>();
  byConnection.set(client, refused);
  if (refused.size >= MAX_REMEMBERED) refused.clear();
  const key = keyOf(partition, header);
  refused.set(key, Math.min(header.baseSequence, refused.get(key) ?? Infinity));
}

export function refuseOvertaking(
  client: Client,
  partition: string,
  header: BatchHeader,
  producers: ProducerState,
): void {
  const refused = byConnection.get(client);
  if (!refused?.size) return;
  const key = keyOf(partition, header);
  const due = refused.get(key) ?? Infinity;
  if (header.baseSequence <= due || producers.knowsSequenceOf(header.producerId)) {
    return void refused.delete(key);
  }
  throw new Refusal(
    ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER,
    `Producer ${header.producerId} sent sequence ${header.baseSequence} before sending ${due} again.`,
  );
}

function keyOf(partition: string, { producerId, producerEpoch }: BatchHeader): string {
  return `${partition} ${producerId} ${producerEpoch}`;
}
