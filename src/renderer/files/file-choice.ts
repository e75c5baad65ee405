import type { OtherFile, ReplicaFiles, SegmentSummary } from '../../shared/api/files.ts';
import { segmentFileName } from '../../shared/segment-file-name.ts';
import type { FilesPlace } from '../navigation/place.ts';

/** The name of the file that a place asks for, unless that is a segment's `.log`. */
export function fileNameOf({ file }: FilesPlace, baseOffset: bigint | undefined): string | undefined {
  const isSuffix = file === 'index' || file === 'timeindex' || file === 'txnindex';
  return isSuffix ? segmentFileName(baseOffset ?? 0n, file) : file;
}

/** The file to show if it is not one of a segment's own. An index may have outlived its segment. */
export function otherFileOf(
  place: FilesPlace,
  files: ReplicaFiles,
  segment: SegmentSummary | undefined,
): OtherFile | undefined {
  const { segments, otherFiles } = files;
  if (place.file === 'txnindex' && segment?.abortedTransactions) return undefined;
  const name = fileNameOf(place, place.segment ?? segment?.baseOffset);
  if (name !== undefined) return otherFiles.find((file) => file.name === name);
  if (segments.length > 0 || place.segment !== undefined) return undefined;
  return (
    otherFiles.find(({ kind }) => kind === 'meta-properties') ??
    otherFiles.find(({ sizeBytes }) => sizeBytes > 0) ??
    otherFiles[0]
  );
}
