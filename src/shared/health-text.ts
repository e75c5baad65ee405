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
import { counted } from './text.ts';

export function describeOffsets({ first, last }: OffsetRange): string {
  if (last === null) return `offsets from ${first} on`;
  return first === last ? `offset ${first}` : `offsets ${first} to ${last}`;
}

export function describeCounts({ counts }: FindingList): string {
  return `${counted(counts.error, 'error')}, ${counted(counts.warning, 'warning')} and ${counted(counts.note, 'note')}`;
}

export function describeRescue({ partitions, out, isComplete }: RescueReport): string {
  const records = partitions.reduce((sum, partition) => sum + partition.records, 0);
  const outcome = isComplete ? 'Nothing was lost.' : 'Not everything could be read.';
  return `Wrote ${counted(records, 'record')} of ${counted(partitions.length, 'partition')} to ${out}. ${outcome}`;
}

export function describeComparison({ partitions, alone }: CompareReport): string {
  const diverged = partitions.filter(({ divergence }) => divergence).length;
  const outcome = diverged === 0 ? 'none diverges' : counted(diverged, 'diverges', 'diverge');
  const rest = alone === 0 ? '' : ` ${counted(alone, 'other has', 'others have')} only one replica here.`;
  return `Compared the replicas of ${counted(partitions.length, 'partition')}: ${outcome}.${rest}`;
}

export function describeChecked({ partitions, segments, records }: Checked): string {
  const folders = partitions === 0 ? '' : `${counted(partitions, 'partition')}, `;
  return `${folders}${counted(segments, 'segment')} and ${counted(records, 'readable record')}`;
}

export function isEventful({ losses, transactions, repairs, cautions }: RescuedPartition): boolean {
  return [losses, transactions, repairs, cautions].some(({ length }) => length > 0);
}

export function describeRescued({ records, batches, logEndOffset }: RescuedPartition): string {
  return `kept ${counted(records, 'record')} in ${counted(batches, 'batch', 'batches')}; the next offset is ${logEndOffset}`;
}

export function describeLoss({ offsets, sizeBytes }: Loss): string {
  const lost = offsets ? describeOffsets(offsets) : 'no offset';
  return sizeBytes > 0 ? `${lost} (${counted(sizeBytes, 'byte')})` : lost;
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
