import type { Arguments } from '../../shared/api/calls.ts';
import type { PartitionSummary } from '../../shared/api/cluster.ts';
import type { SegmentSummary } from '../../shared/api/files.ts';
import type { SeekExplanation } from '../../shared/api/seek.ts';
import type { FilesPlace } from '../navigation/place.ts';

export type Replica = Arguments<'files.list'>;

/** What every view of a segment's files works from. */
export interface SegmentProps {
  place: FilesPlace;
  replica: Replica;
  segment: SegmentSummary;
  /** Set when a seek found its record in this segment. */
  hit: SeekExplanation | undefined;
}

/** A run of batches: a segment's `.log`, or a file outside the log. */
export interface BatchFile {
  name: string;
  sizeBytes: number;
  /** Roughly; it sizes a column. */
  endOffset: bigint;
  /** A base offset, if it is a segment's. */
  segment?: bigint;
}

export interface BatchFileProps extends Omit<SegmentProps, 'segment'> {
  batches: BatchFile;
  /** Null where nothing is pending, or nobody knows. */
  highWatermark: bigint | null;
}

/** How calls name it. */
export function addressOf(
  replica: Replica,
  { name, segment }: BatchFile,
): Omit<Arguments<'files.batch'>, 'batchPosition'> {
  return segment === undefined ? { ...replica, file: name } : { ...replica, segment };
}

/** Whose files a place means. */
export function brokerOf(place: FilesPlace, summary: PartitionSummary): number {
  return place.broker ?? summary.leader ?? summary.replicas[0]?.broker ?? 0;
}

/** The same replica and seek, with another segment or file open and nothing in it selected. */
export function openFile(place: FilesPlace, segment: bigint | undefined, file?: string): FilesPlace {
  return { ...place, segment, file, batch: undefined, entry: undefined, byte: undefined };
}

export function seekOffset(place: FilesPlace, offset: bigint): FilesPlace {
  return { ...openFile(place, undefined), seek: { by: 'offset', offset } };
}

/** Stays on the same kind of file. */
export function openSegment(place: FilesPlace, segment: bigint): FilesPlace {
  return openFile(
    place,
    segment,
    place.file === 'index' || place.file === 'timeindex' ? place.file : undefined,
  );
}
