/** How the command line and the window both word a check, a comparison and a rescue. */
import type {
  Checked,
  CompareReport,
  DivergentBatch,
  FindingList,
  Loss,
  OffsetRange,
  RescuedPartition,
  RescueReport,
} from './api/health.ts';
import { countOf } from './text.ts';

export function describeOffsets({ first, last }: OffsetRange): string {
  if (last === null) return `offsets from ${first} on`;
  return first === last ? `offset ${first}` : `offsets ${first} to ${last}`;
}

export function describeCounts({ counts }: FindingList): string {
  return `${countOf(counts.error, 'error')}, ${countOf(counts.warning, 'warning')} and ${countOf(counts.note, 'note')}`;
}

export function describeRescue({ partitions, out, isComplete }: RescueReport): string {
  const records = partitions.reduce((sum, partition) => sum + partition.records, 0);
  const outcome = isComplete ? 'Nothing was lost.' : 'Not everything could be read.';
  return `Wrote ${countOf(records, 'record')} of ${countOf(partitions.length, 'partition')} to ${out}. ${outcome}`;
}

export function describeComparison({ partitions, alone }: CompareReport): string {
  const diverged = partitions.filter(({ divergence }) => divergence).length;
  const outcome = diverged === 0 ? 'none diverges' : countOf(diverged, 'diverges', 'diverge');
  const rest = alone === 0 ? '' : ` ${countOf(alone, 'other has', 'others have')} only one replica here.`;
  return `Compared the replicas of ${countOf(partitions.length, 'partition')}: ${outcome}.${rest}`;
}

export function describeChecked({ partitions, segments, records }: Checked): string {
  const folders = partitions === 0 ? '' : `${countOf(partitions, 'partition')}, `;
  return `${folders}${countOf(segments, 'segment')} and ${countOf(records, 'readable record')}`;
}

export function isEventful({ losses, transactions, repairs, cautions }: RescuedPartition): boolean {
  return [losses, transactions, repairs, cautions].some(({ length }) => length > 0);
}

export function describeRescued({ records, batches, logEndOffset }: RescuedPartition): string {
  return `kept ${countOf(records, 'record')} in ${countOf(batches, 'batch', 'batches')}; the next offset is ${logEndOffset}`;
}

export function describeLoss({ offsets, sizeBytes }: Loss): string {
  const lost = offsets ? describeOffsets(offsets) : 'no offset';
  return sizeBytes > 0 ? `${lost} (${countOf(sizeBytes, 'byte')})` : lost;
}

export function describeDivergentBatch({
  firstOffset,
  lastOffset,
  leaderEpoch,
  checksum,
}: DivergentBatch): string {
  const offsets = describeOffsets({ first: firstOffset, last: lastOffset });
  return `${offsets}, leader epoch ${leaderEpoch}, checksum ${checksum.toString(16).padStart(8, '0')}`;
}
