import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { stringify } from 'lossless-json';
import type { RescuedPartition, RescueReport } from '../../../shared/api/health.ts';
import { CordwoodError, messageOf } from '../../../shared/errors.ts';
import { MAX_INT64 } from '../../../shared/offsets.ts';
import { METADATA_TOPIC } from '../../../shared/topic-name.ts';
import { PARTITION_METADATA } from '../../format/identity.ts';
import { isSystemError, readBytes } from '../../system/disk.ts';
import { discover, type Found, type FoundPartition, looseFilesOf } from '../folders/discover.ts';
import { type FoundFile, listFolder } from '../folders/listing.ts';
import { BrokerState } from '../verify/broker-state.ts';
import { Findings } from '../verify/findings.ts';
import { checkLoneLog } from '../verify/partition-check.ts';
import { checkSmallFile } from '../verify/small-files.ts';
import { nothingChecked } from '../verify/verify.ts';
import { Meter, type ProgressListener } from '../walk/meter.ts';
import { bytesOf, chosenSegments, nameWithin } from '../walk/segments.ts';
import { withSource } from '../walk/source-file.ts';
import { checkDestination, publish } from './destination.ts';
import { draftFor, REPORT_FILE } from './draft.ts';
import { NewFile, syncFolder, writeNewFile } from './new-file.ts';
import { PartitionRescue } from './partition-rescue.ts';

const MAX_ENTRIES = 10_000;
const MAX_SKIPPED = 1000;
const COPY_BYTES = 1024 * 1024;
/** Without a recovery point or a clean-shutdown marker, a broker checks all of a rescued log directory. */
const CARRIED = new Set([
  'meta.properties',
  'log-start-offset-checkpoint',
  'replication-offset-checkpoint',
  PARTITION_METADATA,
  'quorum-state',
]);

/** Writes every readable batch at or below `path` to the new folder `given`, which appears only when it is whole. */
export async function rescue(
  path: string,
  given: string,
  onProgress?: ProgressListener,
  draft = draftFor(given),
): Promise<RescueReport> {
  const found = discover(path);
  const out = resolve(given);
  const partitions = partitionsOf(found);
  const totalBytes = partitions.reduce(
    (sum, partition) => sum + bytesOf(chosenSegments(found, partition)),
    0,
  );
  try {
    checkDestination(found, out, totalBytes);
    mkdirSync(dirname(draft), { recursive: true });
    mkdirSync(draft);
  } catch (error) {
    throw explain(error, out);
  }
  try {
    const meter = new Meter(totalBytes, onProgress, (file) => nameWithin(found, file));
    const report = await new Rescue(found, draft, out, meter).run(partitions);
    publish(draft, out);
    return report;
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    throw explain(error, out);
  }
}

function explain(error: unknown, out: string): unknown {
  return isSystemError(error)
    ? new CordwoodError('folder-unusable', `${out} cannot be written: ${messageOf(error)}`, 'out')
    : error;
}

function partitionsOf({ file, scope, path, logDirectories }: Found): FoundPartition[] {
  const all = logDirectories.flatMap(({ partitions }) => partitions);
  if (file && file.kind !== 'log') {
    throw new CordwoodError('invalid', `${path} is not a segment. Give a .log file, or a folder.`);
  }
  if (file && all.length === 0) {
    return [
      {
        path: dirname(path),
        topic: 'rescued',
        partition: 0,
        fate: null,
        isNamed: false,
        files: [],
        folders: [],
        unreadable: [],
      },
    ];
  }
  const served = all.filter(({ fate }) => fate === null || scope === 'partition' || scope === 'file');
  if (served.length === 0) {
    throw new CordwoodError('not-found', `There is no partition to rescue in ${path}.`, 'path');
  }
  return served;
}

class Rescue {
  private readonly report: RescueReport;
  private readonly room = { entries: MAX_ENTRIES };
  private readonly isWholeDirectories: boolean;

  constructor(
    private readonly found: Found,
    private readonly draft: string,
    out: string,
    private readonly meter: Meter,
  ) {
    this.report = { out, isComplete: true, partitions: [], skipped: [] };
    this.isWholeDirectories = found.scope === 'log-directory' || found.scope === 'parent';
  }

  async run(partitions: FoundPartition[]): Promise<RescueReport> {
    const { found, report, draft } = this;
    const brokers = new Map(found.logDirectories.map(({ path, files }) => [path, new BrokerState(files)]));
    for (const partition of partitions) {
      report.partitions.push(
        await this.rescuePartition(partition, brokers.get(dirname(partition.path)) ?? new BrokerState([])),
      );
    }
    for (const directory of this.isWholeDirectories ? found.logDirectories : []) {
      const { path, files, partitions: all } = directory;
      const target = join(draft, nameWithin(found, path));
      mkdirSync(target, { recursive: true });
      await this.carryOver(files, target);
      syncFolder(target);
      for (const loose of looseFilesOf(directory).filter(({ kind }) => kind === 'log')) {
        this.skip(loose.path, 'It lies in no partition’s folder. Rescue it by itself if you need it.', false);
      }
      for (const { path: folder, fate } of all) {
        if (fate) {
          this.skip(
            folder,
            `A broker does not serve a folder that ends in -${fate}. Rescue it by itself if you need it.`,
            false,
          );
        }
      }
    }
    for (const { path, problem } of found.unreadable) this.skip(path, problem);
    writeNewFile(join(draft, REPORT_FILE), `${stringify(report, null, 2)}\n`);
    syncFolder(draft);
    return report;
  }

  private async rescuePartition(listed: FoundPartition, broker: BrokerState): Promise<RescuedPartition> {
    const { found } = this;
    // A running broker may have moved on since the whole path was listed.
    const partition = found.file ? listed : { ...listed, ...listFolder(listed.path) };
    const ownName = partition.isNamed
      ? `${partition.topic}-${partition.partition}`
      : found.file
        ? 'rescued-0'
        : basename(partition.path);
    const folder = this.isWholeDirectories ? nameWithin(found, partition.path) : ownName;
    const target = join(this.draft, folder);
    if (existsSync(target)) {
      const problem = `This disk ignores case, so ${folder} would share another partition's folder.`;
      throw new CordwoodError('invalid', `${problem} Rescue each by itself.`, 'out');
    }
    mkdirSync(target, { recursive: true });
    const isWholeLog = !found.file && !partition.fate;
    const flushedOffset = broker.hasStoppedCleanly ? MAX_INT64 : broker.recoveryPointOf(partition);
    const rescued = await new PartitionRescue(
      target,
      folder,
      (path) => nameWithin(found, path),
      flushedOffset,
      this.room,
    ).run(
      chosenSegments(found, partition),
      partition.files,
      this.meter,
      isWholeLog && broker.hasStoppedCleanly ? broker.recoveryPointOf(partition) : 0n,
    );
    const carried = await this.carryOver(partition.files, target);
    syncFolder(target);

    if (rescued.losses.length > 0) this.report.isComplete = false;
    for (const { path, problem } of found.file ? [] : partition.unreadable) this.skip(path, problem);
    if (!carried.includes(PARTITION_METADATA) && (broker.isKRaft || broker.identity === null)) {
      rescued.cautions.push(
        'It has no partition.metadata. Under KRaft, copy that from another folder of the same topic before a broker starts on it.',
      );
    }
    if (partition.topic === METADATA_TOPIC && rescued.losses.length > 0) {
      rescued.cautions.push(
        'This is KRaft’s metadata log, which must have no gaps. Read it, but do not start a node on it.',
      );
    }
    return rescued;
  }

  /** Copies the files that cannot be made anew, if they are sound. Returns their names. */
  private async carryOver(files: readonly FoundFile[], target: string): Promise<string[]> {
    const carried = [];
    for (const file of files) {
      const isSnapshot = file.kind === 'metadata-snapshot' && !file.leftover && !this.found.file;
      if (!isSnapshot && !CARRIED.has(file.name)) continue;
      const findings = new Findings(basename);
      const meter = new Meter(0, undefined, basename);
      if (isSnapshot) {
        await checkLoneLog({ findings, checked: nothingChecked(), meter, broker: new BrokerState([]) }, file);
      } else checkSmallFile(findings, file);
      const [problem] = findings
        .list()
        .findings.filter(({ severity, code }) => severity === 'error' || code === 'other-moment');
      if (problem) this.skip(file.path, problem.message);
      else {
        copy(file.path, join(target, file.name));
        carried.push(file.name);
      }
    }
    return carried;
  }

  private skip(path: string, reason: string, isLoss = true): void {
    if (isLoss) this.report.isComplete = false;
    if (this.report.skipped.length < MAX_SKIPPED) {
      this.report.skipped.push({ file: nameWithin(this.found, path), reason });
    }
  }
}

/** By reading, since the system's own copy would bring along a read-only mode and change the access time. */
function copy(from: string, to: string): void {
  const file = new NewFile(to);
  try {
    withSource(from, (source, sizeBytes) => {
      for (let at = 0; at < sizeBytes; at += COPY_BYTES) {
        file.append(readBytes(source, at, Math.min(COPY_BYTES, sizeBytes - at)));
      }
    });
    file.finish();
  } finally {
    file.close();
  }
}
