import { join } from 'node:path';
import { countOf } from '../../../shared/text.ts';
import { METADATA_TOPIC } from '../../../shared/topic-name.ts';
import type { Checked } from '../../../shared/api/health.ts';
import { segmentFileName } from '../../../shared/segment-file-name.ts';
import { PARTITION_METADATA } from '../../format/identity.ts';
import type { FoundPartition } from '../folders/discover.ts';
import type { FoundFile, Listing } from '../folders/listing.ts';
import { REPORT_FILE } from '../rescue/draft.ts';
import { LogWalk } from '../walk/log-walk.ts';
import type { Meter } from '../walk/meter.ts';
import { loneSegment, type LogSegment, segmentsOf } from '../walk/segments.ts';
import { type BrokerState, type SegmentContext } from './broker-state.ts';
import type { Findings } from './findings.ts';
import { LogCheck } from './log-check.ts';
import { METADATA_SNAPSHOT } from './lost-bytes.ts';
import { checkSmallFile } from './small-files.ts';

export interface Checking {
  findings: Findings;
  checked: Checked;
  meter: Meter;
  broker: BrokerState;
}

export function isIndex({ kind }: FoundFile): boolean {
  return kind === 'index' || kind === 'timeindex' || kind === 'txnindex';
}

/** With `only`, just that segment, and the rest of the partition is its context. */
export async function checkPartition(
  checking: Checking,
  partition: FoundPartition,
  only?: LogSegment,
): Promise<void> {
  const { findings, checked, meter, broker } = checking;
  const { files } = partition;
  const segments = segmentsOf(files);
  const indexes = new Map<bigint | null, SegmentContext['indexes']>();
  for (const file of files.filter((candidate) => isIndex(candidate) && !candidate.leftover)) {
    indexes.set(file.offset, { ...indexes.get(file.offset), [file.kind]: file });
  }
  const replaced = new Set(
    files.filter(({ leftover }) => leftover && leftover !== 'cut').map(({ offset }) => offset),
  );
  const isBare = files.every(({ kind }) => kind === 'log' || kind === 'other');
  const recoveryPoint = partition.fate ? 0n : broker.recoveryPointOf(partition);

  const log = new LogCheck(findings, checked, new LogWalk(meter, files));
  for (const [place, segment] of segments.entries()) {
    if (only && only.file.path !== segment.file.path) continue;
    const own = (!segment.file.leftover && indexes.get(segment.baseOffset)) || {};
    const context = {
      broker,
      recoveryPoint,
      segment,
      laterSegments: segments.length - place - 1,
      indexes: own,
    };
    const isBeingReplaced = replaced.has(segment.baseOffset);
    const isCurrentFormat = await log.check(context, isBeingReplaced);
    if (only || isBare || isBeingReplaced) continue;
    // Kafka 0.10.0 wrote no time index.
    const missing = (['index', 'timeindex'] as const).filter(
      (kind) => !own[kind] && (kind === 'index' || isCurrentFormat),
    );
    if (!missing[0]) continue;
    const path = join(partition.path, segmentFileName(segment.baseOffset ?? 0n, missing[0]));
    findings.add('missing-index', path, null, `The segment has no .${missing.join(' and no .')} file.`);
  }
  log.finish(!only || only.nextOffset === null);
  if (only) return;

  checked.partitions++;
  if (isBare && segments.length > 0) {
    findings.add(
      'only-segments',
      partition.path,
      null,
      `The folder has ${countOf(segments.length, 'segment')} and none of Kafka’s other files.`,
    );
  }
  const endOffset = log.endOffset ?? 0n;
  if (recoveryPoint > endOffset && !log.endsInDamage) {
    const message = `The log ends at offset ${endOffset}, but its recovery point is ${recoveryPoint}.`;
    findings.add(broker.hasStoppedCleanly ? 'lost-end' : 'other-moment', partition.path, null, message);
  }
  const hasRecords = segments.some(({ file }) => file.sizeBytes > 0);
  if (
    broker.isKRaft &&
    hasRecords &&
    !isBare &&
    partition.topic !== METADATA_TOPIC &&
    !files.some(({ name }) => name === PARTITION_METADATA)
  ) {
    findings.add('no-topic-id', partition.path, null, 'The folder has records, but no partition.metadata.');
  }
  const bases = new Set(segments.map(({ baseOffset }) => baseOffset));
  for (const file of files) {
    if (isIndex(file) && !file.leftover && !bases.has(file.offset)) {
      findings.add(
        'orphan-index',
        file.path,
        null,
        `There is no ${segmentFileName(file.offset ?? 0n, 'log')}.`,
      );
    }
  }
  await checkOtherFiles(checking, partition, segments);
  for (const name of partition.folders) {
    findings.add(
      'stray-file',
      join(partition.path, name),
      null,
      'Kafka keeps no folders inside a partition’s.',
    );
  }
}

/** Everything in a folder but segments and their indexes. */
export async function checkOtherFiles(
  checking: Checking,
  { files, unreadable }: Pick<Listing, 'files' | 'unreadable'>,
  segments: readonly LogSegment[] = [],
): Promise<void> {
  const { findings, broker } = checking;
  const inLog = new Set(segments.map(({ file }) => file));
  const activeOffset = segments.at(-1)?.baseOffset ?? 0n;
  for (const { path, problem } of unreadable) findings.add('unreadable', path, null, problem);
  for (const file of files) {
    if (file.name === REPORT_FILE) continue;
    if (file.leftover && inLog.has(file)) {
      findings.add(
        'other-moment',
        file.path,
        null,
        'Compaction was about to put this file in place, so it was checked as a segment.',
      );
    } else if (file.leftover) {
      findings.add('leftover', file.path, null, `Its name ends in .${file.leftover}.`);
    } else if (file.kind === 'other') {
      findings.add('stray-file', file.path, null, 'Kafka has no file of this name.');
    } else if (file.kind === 'metadata-snapshot') await checkLoneLog(checking, file);
    else checkSmallFile(findings, file, !broker.hasStoppedCleanly && (file.offset ?? 0n) >= activeOffset);
  }
}

/** A run of batches that is no part of a partition's log. */
export async function checkLoneLog(
  { findings, checked, meter, broker }: Checking,
  file: FoundFile,
): Promise<void> {
  const isSnapshot = file.kind === 'metadata-snapshot';
  const log = new LogCheck(findings, checked, new LogWalk(meter));
  await log.check({
    broker,
    recoveryPoint: 0n,
    segment: loneSegment(file, isSnapshot ? 0n : file.offset),
    laterSegments: 0,
    indexes: {},
  });
  log.finish(false);
  if (isSnapshot && !log.endsInDamage && !log.endsInControlBatch) {
    findings.add(
      'cut-short',
      file.path,
      file.sizeBytes,
      'The snapshot ends without its footer.',
      METADATA_SNAPSHOT,
    );
  }
}
