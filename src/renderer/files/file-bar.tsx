import { Hourglass, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { OtherFile, ReplicaFiles, SegmentSummary } from '../../shared/api/files.ts';
import { segmentFileName } from '../../shared/segment-file-name.ts';
import { countOf } from '../../shared/text.ts';
import { type FilesPlace, hrefOf } from '../navigation/place.ts';
import { go } from '../navigation/router.ts';
import { formatBytes, formatCount } from '../text/numbers.ts';
import { Badge } from '../ui/badge.tsx';
import { CopyButton } from '../ui/copy-button.tsx';
import { Picker } from '../ui/picker.tsx';
import { RevealButton } from '../ui/reveal-button.tsx';
import { openFile, openSegment } from './replica.ts';
import { offsetsOf, searchSegments } from './segments/segment-blocks.ts';

interface Props {
  place: FilesPlace;
  files: ReplicaFiles;
  /** Undefined in a folder that has none. */
  segment: SegmentSummary | undefined;
  /** The open file, if it is not the segment's. */
  otherFile: OtherFile | undefined;
  highWatermark: bigint | null;
}

function SegmentFiles({ place, files, segment }: Props & { segment: SegmentSummary }): ReactNode {
  const { baseOffset, missingIndexes } = segment;
  const index = (file: 'index' | 'timeindex', count: number): { file: string; detail: string } => ({
    file,
    detail: missingIndexes.includes(file) ? 'missing' : countOf(count, 'entry', 'entries'),
  });
  const suffixes = [
    { file: undefined, detail: formatBytes(segment.sizeBytes) },
    index('index', segment.indexEntries),
    index('timeindex', segment.timeIndexEntries),
    ...(segment.abortedTransactions > 0
      ? [{ file: 'txnindex', detail: `${formatCount(segment.abortedTransactions)} aborted` }]
      : []),
  ];
  return (
    <>
      <Picker
        label="Segment"
        placeholder="Find the segment that holds an offset"
        search={(text) => searchSegments(files.segments, text)}
        isCurrent={(candidate) => candidate === segment}
        renderItem={(item) => (
          <>
            <code>{segmentFileName(item.baseOffset, 'log')}</code>
            <span className="muted truncate push">
              {offsetsOf(item)} · {formatBytes(item.sizeBytes)}
            </span>
          </>
        )}
        onPick={(picked) => go(openSegment(place, picked.baseOffset))}
      >
        Segment {`${baseOffset}`}
      </Picker>
      {suffixes.map(({ file, detail }) => (
        <a
          key={file ?? 'log'}
          className="button"
          href={hrefOf(openFile(place, baseOffset, file))}
          aria-current={place.file === file}
        >
          .{file ?? 'log'} <span className="file-detail">{detail}</span>
        </a>
      ))}
    </>
  );
}

/** Picks the segment, and which of its files or of the folder's others is open. */
export function FileBar(props: Props): ReactNode {
  const { place, files, segment, otherFile, highWatermark } = props;
  const baseOffset = segment?.baseOffset;
  const pending = highWatermark === null ? 0n : files.logEndOffset - highWatermark;
  return (
    <nav className="file-bar row" aria-label="Files">
      {segment && <SegmentFiles {...props} segment={segment} />}
      <Picker
        label={segment ? 'Other files' : 'Files'}
        placeholder="Find a file"
        isHighlighted={otherFile !== undefined}
        search={(text) => files.otherFiles.filter(({ name }) => name.includes(text))}
        isCurrent={(file) => file === otherFile}
        renderItem={(file) => (
          <>
            <code className="truncate">{file.name}</code>
            {file.leftover && <Badge tone="warning">leftover</Badge>}
            <span className="muted push">{formatBytes(file.sizeBytes)}</span>
          </>
        )}
        onPick={({ name }) => go(openFile(place, baseOffset, name))}
      >
        {segment ? 'Other files' : countOf(files.otherFiles.length, 'file')}
      </Picker>
      <span className="push" />
      {pending > 0n && (
        <Badge
          tone="warning"
          icon={Hourglass}
          title={`Offsets from ${highWatermark}, the high watermark, are hidden from consumers.`}
        >
          {formatCount(pending)} not yet replicated
        </Badge>
      )}
      {place.seek && (
        <a
          className="button quiet"
          href={hrefOf({ ...place, segment: baseOffset, seek: undefined })}
          aria-label="Clear the seek"
        >
          <X /> <span className="file-action">Clear the seek</span>
        </a>
      )}
      <CopyButton className="button quiet" text={files.directory} label="Copy the folder path">
        <span className="file-action">Folder path</span>
      </CopyButton>
      <RevealButton className="button quiet" path={files.directory} />
    </nav>
  );
}
