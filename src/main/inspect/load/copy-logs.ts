/** Reads another cluster's partitions, checks every batch, and writes them as logs of ours, at the same offsets. */
import { join } from 'node:path';
import type { LoadedPartition } from '../../../shared/api/snapshots.ts';
import { CordwoodError, messageOf } from '../../../shared/errors.ts';
import { describeOffsets } from '../../../shared/health-text.ts';
import { highest, lowest, MAX_INT64 } from '../../../shared/offsets.ts';
import { countOf } from '../../../shared/text.ts';
import type { WrittenLog } from '../../cluster/replacement/adopt.ts';
import { isLogFile, MAX_LEADER_EPOCH } from '../../cluster/replacement/contents.ts';
import { BrokerSettings } from '../../controller/config/broker-settings.ts';
import { toLogConfig } from '../../controller/config/topic-config.ts';
import { buildMarker } from '../../format/control-batch.ts';
import { isLegacy } from '../../format/legacy-message.ts';
import { partitionFolderName } from '../../format/partition-folder-name.ts';
import { assignOffsets, isControl } from '../../format/record-batch.ts';
import { PartitionLog } from '../../log/partition-log.ts';
import { isSystemError } from '../../system/disk.ts';
import { realSystem, type System } from '../../system/system.ts';
import { viewFolder } from '../folder-view.ts';
import { listFolder } from '../folders/listing.ts';
import { type Kept, LogWalk, type Lost } from '../walk/log-walk.ts';
import { Meter, type ProgressListener } from '../walk/meter.ts';
import { bytesOf, type LogSegment, segmentsOf } from '../walk/segments.ts';
import type { LoadSource } from './survey.ts';

const MAX_NOTES = 20;
/** Segments end where the source's do, and nowhere else. */
const CONFIG = toLogConfig(
  { 'segment.bytes': String(2 ** 31 - 1), 'segment.ms': String(MAX_INT64) },
  new BrokerSettings({}),
);

export interface CopiedLog {
  log: WrittenLog;
  report: LoadedPartition;
}

/** `out` gets a folder for each partition, named for `topic`. */
export async function copyLogs(
  replicas: LoadSource['replicas'],
  { topic, out }: { topic: string; out: string },
  onProgress?: ProgressListener,
): Promise<CopiedLog[]> {
  const system = realSystem(() => {});
  const totalBytes = replicas.reduce(
    (sum, { folder }) => sum + bytesOf(segmentsOf(listFolder(folder).files)),
    0,
  );
  const meter = new Meter(totalBytes, onProgress, (path) => path);
  const copied = [];
  try {
    for (const { partition, folder } of replicas) {
      const target = join(out, partitionFolderName({ topic, partition }));
      system.disk.makeDirectory(target);
      copied.push(await new LogCopy(system, meter, folder, target).run(partition));
    }
  } catch (error) {
    if (!isSystemError(error)) throw error;
    throw new CordwoodError('folder-unusable', `Nothing was loaded: ${messageOf(error)}`);
  }
  return copied;
}

class LogCopy {
  private readonly log: PartitionLog;
  private readonly notes: string[] = [];
  private unlistedNotes = 0;
  private records = 0;
  private hasBegun = false;

  constructor(
    private readonly system: System,
    private readonly meter: Meter,
    private readonly source: string,
    target: string,
  ) {
    this.log = PartitionLog.create(system, target, CONFIG);
  }

  async run(partition: number): Promise<CopiedLog> {
    const { log, source, notes } = this;
    try {
      await this.copyAll();
      await log.close();
    } finally {
      await log.abandon();
    }
    const { disk } = this.system;
    const { logStartOffset, logEndOffset } = log;
    const names = disk.list(log.directory).map(({ name }) => name);
    const files = Object.fromEntries(
      names.filter(isLogFile).map((name) => [name, { sizeBytes: disk.size(join(log.directory, name)) ?? 0 }]),
    );
    if (this.unlistedNotes > 0) notes.push(`And ${this.unlistedNotes} more like these.`);
    const offsets = { logStartOffset, logEndOffset };
    return {
      log: { index: partition, leaderEpoch: log.epochs.latest, ...offsets, cleanedBelow: 0n, files },
      report: { partition, source, ...offsets, records: this.records, notes },
    };
  }

  private async copyAll(): Promise<void> {
    const { log, meter, source } = this;
    const { files, unreadable } = listFolder(source);
    const [denied] = unreadable;
    if (denied) {
      throw new CordwoodError('folder-unusable', `${denied.path} cannot be read: ${denied.problem}`);
    }
    const { logStartOffset } = viewFolder(source);
    const segments = segmentsOf(files).filter(({ nextOffset }) => (nextOffset ?? MAX_INT64) > logStartOffset);
    const walk = new LogWalk(meter, files);
    for (const segment of segments) {
      let isFirst = true;
      for (const step of walk.through(segment)) {
        if (meter.needsRest) await meter.rest();
        if (step.kind === 'lost') this.judgeLoss(segment, step);
        else if (step.offsetVerdict) {
          throw damaged(`${segment.file.path} at byte ${step.position}`, step.offsetVerdict.problem);
        } else if (step.header.lastOffset >= logStartOffset) {
          if (!this.hasBegun) this.begin(lowest(step.firstOffset, logStartOffset));
          else if (isFirst) log.roll();
          isFirst = false;
          this.append(segment, step);
        }
      }
    }
    // An empty last segment holds the log's end, which compaction may have left past the last batch.
    const endOffset = highest(log.logEndOffset, logStartOffset, segments.at(-1)?.baseOffset ?? 0n);
    if (!this.hasBegun) this.begin(endOffset);
    if (endOffset > log.logEndOffset) log.roll(endOffset);
    this.abortOpenTransactions();
    // That cluster's producers are nothing to this one, and a sealed segment can be linked to every replica.
    log.restartAt(log.logEndOffset, -1);
    log.deletedBelow = highest(log.deletedBelow, logStartOffset);
  }

  private begin(offset: bigint): void {
    const { log } = this;
    this.hasBegun = true;
    log.restartAt(offset, -1);
    log.deletedBelow = offset;
    log.trim(1);
  }

  private append({ file }: LogSegment, kept: Kept): void {
    const { log } = this;
    const { header, position, epochVerdict } = kept;
    const place = `${file.path} at byte ${position}`;
    if (isLegacy(header)) {
      throw new CordwoodError(
        'refused',
        `${place} is in message format ${header.magic}, from before Kafka 0.11, which a broker here cannot serve. ` +
          'Export the topic and import it instead, which gives it new offsets.',
      );
    }
    const epoch = Math.max(header.partitionLeaderEpoch, log.epochs.latest);
    if (epoch > MAX_LEADER_EPOCH) throw damaged(place, `its leader epoch, ${epoch}, is impossibly high`);
    // No checksum covers the epoch, and replication needs it never to fall.
    const isAsStored = epoch === header.partitionLeaderEpoch && !epochVerdict;
    const batch = isAsStored ? kept : { header: { ...header }, bytes: Buffer.from(kept.bytes) };
    if (!isAsStored) assignOffsets(batch, header.baseOffset, epoch);
    if (epochVerdict) {
      this.note(`In ${file.name}, ${epochVerdict.problem}. It was loaded under epoch ${epoch}.`);
    }
    log.append(batch);
    log.producers.unstable.settle(log.logEndOffset);
    if (!isControl(header)) this.records += kept.recordCount;
  }

  private judgeLoss({ file, nextOffset }: LogSegment, lost: Lost): void {
    const { position, end, offsets, problem, fault, isUnfinished } = lost;
    const place = `${file.path} at byte ${position}`;
    if (fault === 'vanished') {
      throw new CordwoodError(
        'refused',
        `${file.path} was deleted during the load. Load again, or from a copy.`,
      );
    }
    if (offsets !== null && !(isUnfinished && nextOffset === null)) {
      throw damaged(place, `${problem}, which costs ${describeOffsets(offsets)}`);
    }
    // Zeros at the end are preallocation.
    if (fault !== 'zeros') {
      this.note(`Left out ${countOf(end - position, 'byte')} of ${file.name}: ${problem}.`);
    }
  }

  /** No coordinator here would ever end them, and they would hold `read_committed` consumers back for good. */
  private abortOpenTransactions(): void {
    const { log } = this;
    for (const open of log.producers.openTransactions()) {
      const { producerId, producerEpoch, firstOffset, lastTimestamp } = open;
      const marker = buildMarker(
        { producerId, producerEpoch, commit: false, coordinatorEpoch: 0 },
        lastTimestamp,
      );
      assignOffsets(marker, log.logEndOffset, log.epochs.latest);
      this.note(
        `Producer ${producerId}'s transaction from offset ${firstOffset} was open, and is aborted by a marker at offset ${log.logEndOffset}.`,
      );
      log.append(marker);
    }
  }

  private note(text: string): void {
    if (this.notes.length < MAX_NOTES) this.notes.push(text);
    else this.unlistedNotes++;
  }
}

function damaged(place: string, problem: string): CordwoodError {
  return new CordwoodError(
    'damaged',
    `Nothing was loaded, because of damage in ${place}: ${problem}. Rescue the partition, and load what that saves.`,
  );
}
