import { join } from 'node:path';
import type { RescuedPartition } from '../../../shared/api/health.ts';
import { highest, lowest } from '../../../shared/offsets.ts';
import { segmentFileName } from '../../../shared/segment-file-name.ts';
import { capitalised } from '../../../shared/text.ts';
import { type EpochEntry, formatEpochCheckpoint } from '../../format/checkpoint.ts';
import { type Marker, readMarker } from '../../format/control-batch.ts';
import { MAX_RELATIVE_OFFSET } from '../../format/index-entry.ts';
import { type Batch, BatchField, MAGIC } from '../../format/record-batch.ts';
import type { FoundFile } from '../folders/listing.ts';
import { markerOf } from '../walk/contents.ts';
import { type Kept, LogWalk, type Lost } from '../walk/log-walk.ts';
import type { Meter } from '../walk/meter.ts';
import type { LogSegment } from '../walk/segments.ts';
import { writeNewFile } from './new-file.ts';
import { SegmentWriter } from './segment-writer.ts';
import { Transactions } from './transactions.ts';

/** Of each kind: losses, transactions and repairs. A report that is full still lists each partition's first. */
const MAX_LISTED = 1000;
const MAX_EPOCHS = 100_000;

/** Copies one log's readable batches into an empty folder, at their offsets and in segments of the same names. */
export class PartitionRescue {
  private readonly report: RescuedPartition;
  private readonly transactions = new Transactions((doubt) => this.list(this.report.transactions, doubt));
  private readonly epochs: EpochEntry[] = [];
  private writer: SegmentWriter | null = null;
  /** What to name the next segment, if its first batch allows. */
  private wantedOffset: bigint | null = null;
  private hasLostEnd = false;

  constructor(
    private readonly target: string,
    folder: string,
    private readonly nameOf: (path: string) => string,
    /** The broker had finished writing everything below it. */
    private readonly flushedOffset: bigint,
    /** How many more entries the whole report has room for. */
    private readonly room: { entries: number },
  ) {
    this.report = {
      folder,
      batches: 0,
      records: 0,
      logEndOffset: 0n,
      lostBytes: 0,
      losses: [],
      transactions: [],
      repairs: [],
      cautions: [],
      unlisted: 0,
    };
  }

  /** `files` are all of the source folder's. The log is known to have reached `stoppedAt`. */
  async run(
    segments: readonly LogSegment[],
    files: readonly FoundFile[],
    meter: Meter,
    stoppedAt: bigint,
  ): Promise<RescuedPartition> {
    const { report, transactions } = this;
    const walk = new LogWalk(meter, files);
    const transactionIndexes = new Map(
      files
        .filter(({ kind, leftover }) => kind === 'txnindex' && !leftover)
        .map((file) => [file.offset, file]),
    );
    try {
      for (const segment of segments) {
        // A segment of which nothing is left passes its name on, so that the log's start stays where it was.
        this.wantedOffset ??= segment.baseOffset;
        transactions.consult(transactionIndexes.get(segment.baseOffset));
        for (const step of walk.through(segment)) {
          if (meter.needsRest) await meter.rest();
          if (step.kind === 'kept') this.keep(segment, step);
          else this.lose(segment, step);
        }
        this.finishSegment();
      }
      // An empty last segment holds the log's end offset.
      if (this.wantedOffset !== null || report.batches === 0) {
        report.logEndOffset = highest(report.logEndOffset, segments.at(-1)?.baseOffset ?? 0n);
        this.writer = new SegmentWriter(this.target, report.logEndOffset);
        this.finishSegment();
      }
    } finally {
      this.writer?.close();
    }
    const last = segments.at(-1);
    if (last && !this.hasLostEnd && report.logEndOffset < stoppedAt) {
      this.hasLostEnd = true;
      this.list(report.losses, {
        file: this.nameOf(last.file.path),
        position: last.file.sizeBytes,
        sizeBytes: 0,
        offsets: { first: report.logEndOffset, last: stoppedAt - 1n },
        reason:
          'The broker stopped cleanly with more records than are here. A segment is missing or was cut.',
      });
    }
    writeNewFile(join(this.target, segmentFileName(report.logEndOffset, 'snapshot')), transactions.finish());
    writeNewFile(join(this.target, 'leader-epoch-checkpoint'), formatEpochCheckpoint(this.epochs));
    if (this.hasLostEnd) {
      report.cautions.push(
        `The log now ends at offset ${report.logEndOffset}. As leader, the broker gives the offsets from there to new records, and groups that had read further must be reset.`,
      );
    }
    if (transactions.hasAny && report.losses.some(({ offsets }) => offsets)) {
      report.cautions.push(
        'The partition has transactions. Any that had records at the lost offsets is no longer whole, also if it is not listed.',
      );
    }
    return report;
  }

  private keep({ file }: LogSegment, batch: Kept): void {
    const { header, offsetVerdict, epochVerdict, position } = batch;
    const repair = (problem: string, remedy: string): void =>
      this.list(this.report.repairs, `${this.nameOf(file.path)} at byte ${position}: ${problem}. ${remedy}.`);
    // The buffer is the scanner's, and neither field is under the checksum.
    let { bytes } = batch;
    if (offsetVerdict?.kind === 'displaced') {
      (bytes = Buffer.from(bytes)).writeBigInt64BE(header.baseOffset, BatchField.baseOffset);
      repair(offsetVerdict.problem, `It was put back at offset ${header.baseOffset}`);
    }
    if (epochVerdict && epochVerdict.epoch !== null && header.magic === MAGIC) {
      (bytes = Buffer.from(bytes)).writeInt32BE(epochVerdict.epoch, BatchField.partitionLeaderEpoch);
      repair(epochVerdict.problem, `It was given epoch ${epochVerdict.epoch}`);
    }
    this.append({ header, bytes }, batch.firstOffset, markerOf(batch));
    this.report.batches++;
    this.report.records += batch.recordCount;
    this.hasLostEnd = false;

    const epoch = header.partitionLeaderEpoch;
    if (epoch <= (this.epochs.at(-1)?.epoch ?? -1) || epochVerdict?.epoch === null) return;
    if (this.epochs.length < MAX_EPOCHS) this.epochs.push({ epoch, startOffset: batch.firstOffset });
  }

  private lose({ file }: LogSegment, { position, end, offsets, problem, fault, isUnfinished }: Lost): void {
    const { report } = this;
    // Zeros at the end are preallocation, unless the broker is known to have written further.
    const isOwed = offsets !== null && (offsets.last !== null || offsets.first < this.flushedOffset);
    if (fault === 'zeros' && isUnfinished && !isOwed) return;
    report.lostBytes += end - position;
    this.list(report.losses, {
      file: this.nameOf(file.path),
      position,
      sizeBytes: end - position,
      offsets,
      reason: `${capitalised(problem)}.`,
    });
    if (!offsets) return;
    this.hasLostEnd = offsets.last === null;
    for (const marker of this.transactions.lose(offsets, this.epochs.at(-1)?.epoch ?? -1)) {
      const { baseOffset, producerId } = marker.header;
      this.append(marker, baseOffset, readMarker(marker));
      this.list(
        report.repairs,
        `Producer ${producerId}’s abort marker at offset ${baseOffset} was lost. It was written anew from the old .txnindex.`,
      );
    }
  }

  private append(batch: Batch, firstOffset: bigint, marker: Marker | null): void {
    const { header } = batch;
    if (this.writer && !this.writer.hasRoomFor(header)) this.finishSegment();
    if (!this.writer) {
      const wanted = lowest(highest(this.wantedOffset ?? firstOffset, this.report.logEndOffset), firstOffset);
      this.writer = new SegmentWriter(
        this.target,
        header.lastOffset - wanted > MAX_RELATIVE_OFFSET ? firstOffset : wanted,
      );
      this.wantedOffset = null;
    }
    this.writer.append(batch, this.transactions.apply(header, marker));
    this.report.logEndOffset = header.lastOffset + 1n;
  }

  private finishSegment(): void {
    this.writer?.finish();
    this.writer = null;
  }

  private list<Item>(items: Item[], item: Item): void {
    if (items.length === 0 || (items.length < MAX_LISTED && this.room.entries-- > 0)) items.push(item);
    else this.report.unlisted++;
  }
}
