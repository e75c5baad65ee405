/** Rebuilds a coordinator's state from its partition's files, taking what one replica has lost from another. */
import { MAX_INT64 } from '../../../../shared/offsets.ts';
import type { ReplayedState } from '../../../coordinator/state-log.ts';
import { readMarker } from '../../../format/control-batch.ts';
import { FormatError } from '../../../format/format-error.ts';
import { type Batch, isControl, isTransactional } from '../../../format/record-batch.ts';
import { MalformedMessage } from '../../../protocol/reader.ts';
import { looksUnfinished } from '../../salvage-scanner.ts';
import { positionOfOffset, recordsOf, scanSegment } from '../segment-scan.ts';
import { isReadFailure } from '../../whole-file.ts';
import type { FolderReplica } from './replicas.ts';

/** Offsets `[from, until)` that a replica may have held, and cannot give. */
interface Hole {
  from: bigint;
  until: bigint;
}

/** The best replica comes first. Returns the first offset that none of them could give, or null. */
export function replay(replicas: readonly FolderReplica[], state: ReplayedState): bigint | null {
  let firstLost: bigint | null = null;
  const apply = (batch: Batch): void => {
    const { header } = batch;
    const marker = readMarker(batch);
    if (marker) state.applyMarker?.(marker);
    if (isControl(header)) return;
    for (const record of recordsOf(batch)) {
      try {
        state.apply(record, isTransactional(header) ? header.producerId : null);
      } catch (error) {
        if (!(error instanceof MalformedMessage)) throw error;
        firstLost ??= record.offset;
      }
    }
  };

  const read = ([replica, ...others]: readonly FolderReplica[], wanted: Hole): void => {
    for (const found of replica ? batchesIn(replica, wanted) : []) {
      try {
        if ('header' in found) apply(found);
        else fill(others, found);
      } catch (error) {
        if (!(error instanceof FormatError)) throw error;
        if ('header' in found) firstLost ??= found.header.baseOffset;
      }
    }
  };
  const fill = (others: readonly FolderReplica[], hole: Hole): void => {
    const { from, until } = hole;
    const reach = until === MAX_INT64 ? from + 1n : until;
    const able = others.filter(({ logEndOffset }) => logEndOffset >= reach);
    if (able.length === 0 || from >= until) firstLost ??= from;
    else read(able, hole);
  };
  read(replicas, { from: 0n, until: MAX_INT64 });
  return firstLost;
}

/** The batches that end in the range, and the holes between them. A torn last write was never acknowledged. */
export function* batchesIn(
  { segments, folder }: FolderReplica,
  { from, until }: Hole,
): Generator<Batch | Hole> {
  let next = from;
  // A segment that the cleaner was swapping in has taken older ones away, and is not counted itself.
  const isMidSwap = folder.files.some(
    ({ kind, leftover, offset }) =>
      kind === 'log' && leftover === 'swap' && !segments.some((segment) => segment.offset === offset),
  );
  const hasUnlisted = folder.unreadable.some(({ path }) => path.endsWith('.log'));
  if (from === 0n && (isMidSwap || hasUnlisted)) yield { from, until: segments[0]?.offset ?? until };

  let isBroken = false;
  for (const [place, segment] of segments.entries()) {
    const following = segments[place + 1]?.offset ?? null;
    if (following !== null && following <= from) continue;
    try {
      for (const stretch of scanSegment(segment, positionOfOffset(segment, from))) {
        if (stretch.kind === 'damage') {
          const isTail = following === null && stretch.end === segment.sizeBytes;
          isBroken ||= !isTail || !looksUnfinished(stretch);
          continue;
        }
        const { baseOffset, lastOffset } = stretch.header;
        if (isBroken && baseOffset > next) {
          yield { from: next, until: baseOffset < until ? baseOffset : until };
        }
        isBroken = false;
        if (lastOffset >= until) return;
        if (lastOffset < from) continue;
        next = lastOffset + 1n;
        yield stretch;
      }
    } catch (error) {
      if (!isReadFailure(error)) throw error;
      isBroken = true;
    }
  }
  if (isBroken && next < until) yield { from: next, until };
}
