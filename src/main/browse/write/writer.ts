import { CordwoodError } from '../../../shared/errors.ts';
import type { WriteTarget } from '../../cluster/write-control.ts';
import { packFields } from '../../format/build-batch.ts';
import { type Clock, realClock } from '../../system/clock.ts';
import { PATIENCE_MS } from '../patience.ts';
import type { WriteHost } from './host.ts';
import { PartitionQueue } from './partition-queue.ts';
import { keylessTurns, partitionForKey } from './partitioner.ts';
import { findProblem, type NewRecord } from './record-problem.ts';

/** For all partitions together. */
const MAX_WAITING_BYTES = 8 * 1024 * 1024;
/** About what a waiting record costs besides its bytes. */
const RECORD_OVERHEAD_BYTES = 200;
const RETRY_DELAY_MS = 100;

export async function openWriter(host: WriteHost, topic: string, clock = realClock): Promise<Writer> {
  return new Writer(host, await host.describeTarget(topic), clock);
}

/**
 * An idempotent producer with `acks=all`: each partition gets its records in order and once, across leader
 * changes too. Await each call before the next. An error says what was written, and ends the writer.
 */
export class Writer {
  /** Records that every in-sync replica has. */
  written = 0;
  private given = 0;
  private keyless = 0;
  private waitingBytes = 0;
  private producerId: bigint | undefined;
  private readonly partitionAt: (turn: number) => number;
  private readonly queues: PartitionQueue[] = [];
  private readonly waiting = new Set<PartitionQueue>();

  constructor(
    private readonly host: WriteHost,
    readonly target: WriteTarget,
    private readonly clock: Clock,
  ) {
    this.partitionAt = keylessTurns(target);
  }

  /** Why the topic would refuse it. `write` does not ask, so ask of every record first. */
  problemWith(record: NewRecord): string | null {
    return findProblem(this.target, record)?.message ?? null;
  }

  /** Copies the records, and sends them once enough have gathered. */
  async write(records: Iterable<NewRecord>): Promise<void> {
    let now = BigInt(this.clock.nowMs());
    for (const record of records) {
      const partition = record.partition ?? this.choosePartition(record.key);
      const queue = (this.queues[partition] ??= new PartitionQueue(this.target, partition));
      const fields = packFields(record);
      queue.add({ timestamp: record.timestamp ?? now, fields }, this.given++);
      this.waiting.add(queue);
      this.waitingBytes += fields.length + RECORD_OVERHEAD_BYTES;
      if (this.waitingBytes < MAX_WAITING_BYTES) continue;
      await this.flush();
      now = BigInt(this.clock.nowMs());
    }
  }

  /** Resolves once all that was given is written. */
  async flush(): Promise<void> {
    const { host, target, clock, waiting } = this;
    /** By queue, the records that a leader has taken without confirming them. */
    const unconfirmed = new Map<PartitionQueue, number>();
    let lastAdvanceMs = clock.nowMs();
    while (waiting.size > 0) {
      const producerId = (this.producerId ??= await host.newProducerId());
      const queues = [...waiting];
      const batches = queues.map((queue) => queue.first(producerId));
      const failures = await host.appendBatches(target.topic, batches).catch((error: unknown) => {
        if (!(error instanceof CordwoodError) || this.written === 0) throw error;
        throw this.stopped(
          error.message,
          batches.map(({ recordCount }) => recordCount),
        );
      });
      queues.forEach((queue, index) => {
        const failure = failures[index];
        if (failure?.wasAppended) unconfirmed.set(queue, batches[index]?.recordCount ?? 0);
        if (failure) return;
        unconfirmed.delete(queue);
        this.written += queue.acknowledge();
        if (queue.firstIndex === Infinity) waiting.delete(queue);
        lastAdvanceMs = clock.nowMs();
      });
      const isOverdue = clock.nowMs() - lastAdvanceMs > PATIENCE_MS;
      const fatal = failures.find((failure) => failure && (!failure.isRetriable || isOverdue));
      if (fatal) throw this.stopped(fatal.message, [...unconfirmed.values()]);
      if (failures.every(Boolean)) await new Promise<void>((resume) => clock.after(RETRY_DELAY_MS, resume));
    }
    this.waitingBytes = 0;
  }

  private choosePartition(key: Uint8Array | null): number {
    return key === null ? this.partitionAt(this.keyless++) : partitionForKey(key, this.target.partitionCount);
  }

  private stopped(cause: string, unconfirmed: number[]): CordwoodError {
    const { written } = this;
    const unbroken = [...this.waiting].reduce((first, queue) => Math.min(first, queue.firstIndex), written);
    const inDoubt = unconfirmed.reduce((sum, count) => sum + count, 0);
    const which =
      unbroken === written
        ? `Writing stopped before record ${written + 1}, with ${written} written.`
        : `Record ${unbroken + 1} is the first that is missing: ${written} were written, ` +
          `${written - unbroken} of them after it, to other partitions.`;
    const doubt = inDoubt > 0 ? ` ${inDoubt} more went out unconfirmed, and may yet appear.` : '';
    return new CordwoodError('refused', `${cause} ${written > 0 ? which : 'No record was written.'}${doubt}`);
  }
}
