/** What an explained seek says about the damage that it stepped over, and about indexes that it could not use. */
import { basename } from 'node:path';
import type { BatchRow, DamagedStretch } from '../../shared/api/files.ts';
import type { IndexStep } from '../../shared/api/seek.ts';
import type { LookupSteps } from '../log/lookup.ts';
import { readRow } from './batch-page.ts';
import { forgivingDisk } from './folder-view.ts';
import type { InspectedSegment } from './inspected-segment.ts';
import { openBatch } from './opened-batch.ts';
import type { PartitionReader } from './partition-reader.ts';
import { WrapperBudget } from './tolerant-scanner.ts';

/** The last few are those nearest to where the lookup ended. */
const MAX_OBSTACLES = 4;

export interface Obstacle {
  segment: InspectedSegment;
  position: number;
  damage: DamagedStretch['damage'];
  /** With the file's name. */
  message: string;
}

export function findObstacles(reader: PartitionReader): Obstacle[] {
  return reader.segments
    .flatMap((segment) => [...segment.passedDamage].map((position) => ({ segment, position })))
    .slice(-MAX_OBSTACLES)
    .flatMap(({ segment, position }) => {
      const row = readRow(reader, segment, position);
      const damage = row && (row.damage ?? damageInside(segment, row));
      if (!damage || damage.kind === 'unused') return [];
      return { segment, position, damage, message: `${basename(segment.log.path)}: ${damage.message}` };
    });
}

/** A batch whose checksum is right may still hold records that cannot be read. */
function damageInside(segment: InspectedSegment, row: BatchRow): Obstacle['damage'] | null {
  if (row.damage) return row.damage;
  const { problem } = openBatch(segment, row.position).content();
  const message = `The batch at byte ${row.position} has a right checksum, but its records cannot be read. ${problem}`;
  // Of a wrapper that does not open, only the last offset is known.
  const from = row.recordCount === null ? segment.baseOffset : row.baseOffset;
  return problem === null ? null : { kind: 'damaged', message, from, until: row.lastOffset + 1n };
}

/** Completes the steps with what only the inspector looks into, and puts into words what was wrong with the indexes. */
export function reviewSteps(reader: PartitionReader, steps: LookupSteps): string[] {
  const { segmentStep, timeIndexStep, indexStep, scanStep } = steps;
  if (!segmentStep || !scanStep) return [];
  const segment = reader.segment(segmentStep.baseOffset);
  const budget = new WrapperBudget();
  for (const batch of scanStep.batches.toReversed()) {
    const header = batch.baseOffset === batch.lastOffset ? segment.soundAt(batch.position) : null;
    const whole = header && budget.complete(segment.log, { position: batch.position, header });
    if (whole) batch.baseOffset = whole.baseOffset;
  }

  const review = (step: IndexStep<unknown> | null, suffix: string, path: string): string[] => {
    if (step?.rejected) {
      return [`Entry ${step.rejected.slot} of the ${suffix} does not match the log, so it was not used.`];
    }
    if (step?.entryCount !== 0 || forgivingDisk.size(path) !== null) return [];
    step.isMissing = true;
    return [`The segment has no ${suffix}, so the log itself was searched.`];
  };
  const notes = [
    ...review(timeIndexStep, '.timeindex', segment.timeIndex.file.path),
    ...review(indexStep, '.index', segment.offsetIndex.file.path),
  ];
  if (scanStep.startPosition > (indexStep?.found?.entry.position ?? 0)) {
    notes.push(`A quick pass over the batches' headers led to byte ${scanStep.startPosition}.`);
  }
  return notes;
}
