import { ErrorCode, errorName } from '../../src/main/protocol/error-code.ts';
import { InitProducerIdApi } from '../../src/main/protocol/generated/init-producer-id.ts';
import { ProduceApi } from '../../src/main/protocol/generated/produce.ts';
import { batchOf } from '../support/batches.ts';
import { produceRequest } from '../support/kafka-calls.ts';
import { Client } from './client.ts';
import { batchesIn } from './log-files.ts';
import type { ClientConnection } from './network.ts';
import type { Era } from './partition-history.ts';
import { START_MS } from './virtual-time.ts';
import type { World } from './world.ts';

export const BULK_BYTES = 400_000;
const MAX_IN_FLIGHT = 5;
/** Old enough that no jump of the clock puts it in the future, which a broker refuses. */
const TIMESTAMP = BigInt(START_MS - 7 * 86_400_000);
const RETRIABLE = new Set<number>([
  ErrorCode.NOT_LEADER_OR_FOLLOWER,
  ErrorCode.UNKNOWN_TOPIC_OR_PARTITION,
  ErrorCode.NOT_ENOUGH_REPLICAS,
  ErrorCode.NOT_ENOUGH_REPLICAS_AFTER_APPEND,
  ErrorCode.REQUEST_TIMED_OUT,
  ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER,
]);

interface PendingBatch {
  label: string;
  bytes: Buffer;
  /** What a broker last answered, whether or not the answer arrived. */
  stored?: { era: Era; baseOffset: number };
}

function randomValues({ random, time }: World) {
  const value = () => `${time.elapsedMs} ${random.between(0, 999_999)}`.padEnd(random.between(10, 90), '.');
  return Array.from({ length: random.between(1, 3) }, value);
}

/** Idempotent, with `acks=all`. It retries each batch until it is acknowledged. */
export class IdempotentProducer extends Client {
  /** Oldest first. */
  private pending: PendingBatch[] = [];
  private id: bigint | null = null;
  private nextSequence = 0;
  private lastAcknowledged: PendingBatch | null = null;

  async work() {
    const connection = await this.connect();
    if (!connection) return false;
    this.id ??= await this.register(connection);
    const isDone = this.id !== null && (await this.sendAll(connection, this.id));
    if (!isDone) this.disconnect();
    return isDone;
  }

  private async register(connection: ClientConnection) {
    const request = { transactionalId: null, producerId: -1n, producerEpoch: -1 };
    const response = await connection.request(InitProducerIdApi, 4, request);
    this.pending = [];
    this.nextSequence = 0;
    this.lastAcknowledged = null;
    return response?.errorCode === ErrorCode.NONE ? response.producerId : null;
  }

  private async sendAll(connection: ClientConnection, id: bigint) {
    const { pending, world } = this;
    for (const wanted = 1 + world.random.delayMs(MAX_IN_FLIGHT - 1); pending.length < wanted;) {
      const values = randomValues(world);
      const producer = { id, epoch: 0, baseSequence: this.nextSequence };
      const { bytes } = batchOf(values, { producer, timestamp: TIMESTAMP });
      pending.push({ label: `producer ${id} sequence ${this.nextSequence}`, bytes });
      this.nextSequence += values.length;
    }
    for (const reply of pending.map((batch) => this.send(connection, batch))) {
      const errorCode = await reply;
      if (errorCode === ErrorCode.OUT_OF_ORDER_SEQUENCE_NUMBER) this.giveUp();
      if (errorCode !== ErrorCode.NONE) return false;
      this.lastAcknowledged = pending.shift()!;
    }
    return true;
  }

  /** The refusal is fair only if the batch before may be missing from the log. A real client starts afresh too. */
  private giveUp() {
    const { history, lastAcknowledged } = this;
    if (history && lastAcknowledged?.stored?.era === history.era) {
      this.world.journal.fail(
        `${history.name} refused the batch after ${lastAcknowledged.label} as out of order.`,
      );
    }
    this.id = null;
  }

  private async send(connection: ClientConnection, batch: PendingBatch) {
    const { journal, random } = this.world;
    const { era, shortage } = this.history ?? {};
    const request = {
      ...produceRequest(this.topic, batch.bytes, { partition: this.index }),
      timeoutMs: random.pick([200, 1000, 3000]),
    };
    const response = await connection.request(ProduceApi, 11, request, ({ responses }) => {
      const { errorCode, baseOffset } = responses[0]!.partitionResponses[0]!;
      const outcome = errorCode ? errorName(errorCode) : `offset ${baseOffset}`;
      journal.note(`${this.topic}-${this.index} answers ${batch.label} with ${outcome}`);
      if (errorCode === ErrorCode.NONE && shortage && shortage === this.history?.shortage) {
        journal.fail(`${this.topic}-${this.index} acknowledged a batch with too few replicas in sync.`);
      }
      if (errorCode === ErrorCode.NONE) this.noteStored(batch, Number(baseOffset), era);
      else if (!RETRIABLE.has(errorCode) && !this.world.excuses(errorCode)) {
        journal.fail(`A producer was refused with ${outcome}.`);
      }
    });
    return response?.responses[0]!.partitionResponses[0]!.errorCode;
  }

  private noteStored(batch: PendingBatch, baseOffset: number, era: Era | undefined) {
    const { history } = this;
    const { journal } = this.world;
    if (!history || history.era !== era) return;
    const isRetry = batch.stored?.era === era;
    journal.count(isRetry ? 'duplicate retries' : 'acknowledged batches');
    if (isRetry && batch.stored?.baseOffset !== baseOffset) {
      journal.fail(
        `${history.name}: ${batch.label} moved from offset ${batch.stored?.baseOffset} to ${baseOffset}.`,
      );
    }
    batch.stored = { era, baseOffset };
    history.promise(baseOffset, batchesIn(batch.bytes)[0]!.checksum, 'acknowledged');
  }
}

/** With `acks=1` and no retries. It is promised nothing, and leaves leaders with records that nobody else has. */
export class HastyProducer extends Client {
  protected nextValues() {
    return randomValues(this.world);
  }

  async work() {
    const connection = await this.connect();
    const { bytes } = batchOf(this.nextValues(), { timestamp: TIMESTAMP });
    const request = produceRequest(this.topic, bytes, { partition: this.index, acks: 1 });
    const response = await connection?.request(ProduceApi, 11, request);
    const isDone = response?.responses[0]!.partitionResponses[0]!.errorCode === ErrorCode.NONE;
    if (!isDone) this.disconnect();
    return isDone;
  }
}

/** Writes enough that a follower needs several slices to catch up. */
export class BulkProducer extends HastyProducer {
  private remaining = 6;

  protected override nextValues() {
    return this.remaining-- > 0 ? ['.'.repeat(BULK_BYTES)] : super.nextValues();
  }
}
