import { buildBatch, type BuildOptions } from '../format/build-batch.ts';
import { type Marker, readMarker } from '../format/control-batch.ts';
import { assignOffsets, type Batch, isControl, isTransactional } from '../format/record-batch.ts';
import { readRecords, type StoredRecord } from '../format/records.ts';
import { batchesFrom } from '../log/lookup.ts';
import { ErrorCode } from '../protocol/error-code.ts';
import { MalformedMessage } from '../protocol/reader.ts';
import { Refusal } from '../protocol/refusal.ts';
import { awaitReplication } from '../replication/await-replication.ts';
import type { Leader } from '../replication/leader.ts';
import type { System } from '../system/system.ts';
import type { RawRecord } from './record-schema.ts';

/** What a coordinator knows durably. It changes only through these calls, live and while loading alike. */
export interface ReplayedState {
  /** `producerId` is set for a record that counts only once that producer commits. */
  apply(record: StoredRecord, producerId: bigint | null): void;
  applyMarker?(marker: Marker): void;
}

const LOAD_SLICE_BYTES = 128 * 1024;

/** What the log's refusals mean to a coordinator's client. Others pass as they are. */
const CLIENT_CODES: ReadonlyMap<ErrorCode, ErrorCode> = new Map([
  [ErrorCode.NOT_ENOUGH_REPLICAS, ErrorCode.COORDINATOR_NOT_AVAILABLE],
  [ErrorCode.NOT_ENOUGH_REPLICAS_AFTER_APPEND, ErrorCode.COORDINATOR_NOT_AVAILABLE],
  [ErrorCode.REQUEST_TIMED_OUT, ErrorCode.COORDINATOR_NOT_AVAILABLE],
  [ErrorCode.NOT_LEADER_OR_FOLLOWER, ErrorCode.NOT_COORDINATOR],
  [ErrorCode.KAFKA_STORAGE_ERROR, ErrorCode.NOT_COORDINATOR],
]);

/** Records that do not fit one batch of the internal topic. */
export class OversizedWrite extends Refusal {
  constructor(message: string) {
    super(ErrorCode.UNKNOWN_SERVER_ERROR, message);
  }
}

/**
 * One partition of an internal topic, for as long as this broker leads it. Records apply when they are
 * appended, and replies wait for `committed`. Nothing is ever undone: a deposed leader discards the state.
 */
export class StateLog<State extends ReplayedState> {
  private appliedBelow = 0n;
  private hasSkipped = false;

  constructor(
    readonly leader: Leader,
    readonly state: State,
    private readonly system: System,
    private readonly options: { timeoutMs: () => number; onAppend: () => void },
  ) {}

  /** Applies the next slice of what is stored, and says whether that was all. */
  loadSlice(): boolean {
    return this.replay(LOAD_SLICE_BYTES);
  }

  /** Applies what others have appended: the markers of transactions. */
  catchUp(): void {
    this.replay(Infinity);
  }

  /** All or nothing, as one batch. */
  append(records: readonly RawRecord[], producer?: { id: bigint; epoch: number }): void {
    if (records.length === 0) return;
    this.catchUp();
    const timestamp = BigInt(this.system.clock.nowMs());
    const options: BuildOptions = producer
      ? { producer: { ...producer, baseSequence: 0 }, transactional: true }
      : {};
    const batch = buildBatch(
      records.map((record) => ({ ...record, timestamp, headers: [] })),
      options,
    );
    try {
      const { baseOffset, endOffset } = this.leader.append(batch, {
        waitsForIsr: true,
        origin: 'coordinator',
      });
      // The log may have stored a recompressed copy, and left this one without its offsets.
      assignOffsets(batch, baseOffset, this.leader.epoch);
      this.appliedBelow = endOffset;
    } catch (error) {
      throw this.forClient(error);
    }
    this.apply(batch);
    this.options.onAppend();
  }

  /** For records that stand alone, of which there may be more than one batch holds. */
  appendInParts(records: readonly RawRecord[]): void {
    try {
      this.append(records);
    } catch (error) {
      if (!(error instanceof OversizedWrite) || records.length === 1) throw error;
      this.appendInParts(records.slice(0, records.length >> 1));
      this.appendInParts(records.slice(records.length >> 1));
    }
  }

  /** Resolves once all that has been applied so far would survive this broker. Rejects with a `Refusal`. */
  async committed(): Promise<void> {
    const { leader, appliedBelow, system, options } = this;
    try {
      await Promise.all([
        awaitReplication(leader, appliedBelow, { clock: system.clock, timeoutMs: options.timeoutMs() }),
        leader.isCurrent ? leader.replica.flushIfDue() : null,
      ]);
    } catch (error) {
      throw this.forClient(error);
    }
  }

  private replay(maxBytes: number): boolean {
    const { replica, isCurrent } = this.leader;
    if (!isCurrent || this.appliedBelow >= replica.log.logEndOffset) return true;
    try {
      return replica.useLog(({ segments, logStartOffset, logEndOffset }) => {
        let bytes = 0;
        const from = this.appliedBelow > logStartOffset ? this.appliedBelow : logStartOffset;
        for (const located of batchesFrom(segments, from)) {
          this.apply(located.scanner.readChecked(located));
          this.appliedBelow = located.header.lastOffset + 1n;
          if ((bytes += located.header.sizeBytes) >= maxBytes) return false;
        }
        this.appliedBelow = logEndOffset;
        return true;
      });
    } catch (error) {
      throw this.forClient(error);
    }
  }

  private apply(batch: Batch): void {
    const { header } = batch;
    const marker = readMarker(batch);
    if (marker) this.state.applyMarker?.(marker);
    if (isControl(header)) return;
    for (const record of readRecords(batch)) {
      try {
        this.state.apply(record, isTransactional(header) ? header.producerId : null);
      } catch (error) {
        if (!(error instanceof MalformedMessage)) throw error;
        this.noteSkipped(record.offset, error);
      }
    }
  }

  /** One stray record must not take every group of the partition with it. */
  private noteSkipped(offset: bigint, error: Error): void {
    if (this.hasSkipped) return;
    this.hasSkipped = true;
    const place = `${this.leader.replica.name} at offset ${offset}`;
    this.system.log('warning', `Skipping malformed records of ${place} and on: ${error.message}`);
  }

  private forClient(error: unknown): unknown {
    if (!(error instanceof Refusal)) return error;
    if (error.code === ErrorCode.MESSAGE_TOO_LARGE || error.code === ErrorCode.RECORD_LIST_TOO_LARGE) {
      return new OversizedWrite(`This is too much for ${this.leader.replica.name}. ${error.message}`);
    }
    return new Refusal(CLIENT_CODES.get(error.code) ?? error.code, error.message);
  }
}
