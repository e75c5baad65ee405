import { FolderOpen } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { ReplicaFiles } from '../../shared/api/files.ts';
import { segmentFileName } from '../../shared/segment-file-name.ts';
import { useCall } from '../api/queries.ts';
import { type FilesPlace, replicaOf } from '../navigation/place.ts';
import { go } from '../navigation/router.ts';
import { Caution } from '../ui/caution.tsx';
import { Loading, Notice } from '../ui/notice.tsx';
import { StatusText } from '../ui/status-text.tsx';
import { FileBar } from './file-bar.tsx';
import { fileNameOf, otherFileOf } from './file-choice.ts';
import { OffsetIndexView } from './indexes/offset-index-view.tsx';
import { TimeIndexView } from './indexes/time-index-view.tsx';
import { TransactionIndexView } from './indexes/transaction-index-view.tsx';
import { LogView } from './log/log-view.tsx';
import { Missing } from './missing.tsx';
import { OtherFileCard, OtherFileView } from './other-file-view.tsx';
import { openFile, type Replica, type SegmentProps } from './replica.ts';
import { HiddenRecord } from './seek/hidden-record.tsx';
import { SeekMiss } from './seek/seek-miss.tsx';
import { SeekSteps } from './seek/seek-steps.tsx';
import { SegmentsCard } from './segments/segments-card.tsx';
import { useRewrites } from './use-rewrites.ts';

interface Props {
  place: FilesPlace;
  replica: Replica;
  files: ReplicaFiles;
  /** Null while the broker is down: its checkpoint may be old, and its log may differ from the leader's. */
  highWatermark: bigint | null;
}

export function ReplicaView({ place, replica, files, highWatermark }: Props): ReactNode {
  const { segments } = files;
  const seek = useCall('files.seek', place.seek ? { ...replica, target: place.seek } : null, {
    keepPrevious: true,
  });
  const explanation = seek.data;
  const found = explanation?.record;
  // Kept, so that a roll does not take away the segment that is being read.
  const [newestAtFirst] = useState(segments.at(-1)?.baseOffset ?? 0n);
  // A truncation may take it away all the same.
  const kept = segments.findLast((candidate) => candidate.baseOffset <= newestAtFirst) ?? segments[0];
  const stop = explanation?.verdict === 'marker' ? explanation.transaction?.marker : explanation?.damage;
  const gap = explanation?.verdict === 'compacted' ? explanation.segmentStep?.baseOffset : undefined;
  const baseOffset = place.segment ?? found?.segment ?? stop?.segment ?? gap ?? kept?.baseOffset;
  const segment = segments.find((candidate) => candidate.baseOffset === baseOffset);
  const rewrites = useRewrites(place, files, segment);
  const otherFile = otherFileOf(place, files, segment);
  // A seek by position means the log that is open, which only the seek before it may have named.
  const isSuperseded = place.byte !== undefined && place.file === undefined && place.seek && !seek.isLoading;
  useEffect(() => {
    if (isSuperseded) go({ ...place, segment: baseOffset, seek: undefined }, { replace: true });
  }, [isSuperseded, place, baseOffset]);

  if (seek.isLoading) return <Loading>Seeking…</Loading>;
  const miss = seek.error ?? (found ? undefined : explanation);
  const batch =
    place.batch ?? (place.byte === undefined && stop?.segment === baseOffset ? stop?.position : undefined);
  const hit = found?.segment === baseOffset ? explanation : undefined;
  return (
    <>
      <StatusText>
        <span title={files.directory}>{files.directory.split(/[/\\]/).slice(-2).join('/')}</span>
        {segments.length > 0 &&
          ` · log start ${files.logStartOffset} · ${highWatermark === null ? `log end ${files.logEndOffset}` : `high watermark ${highWatermark}`}`}
      </StatusText>
      {miss && <SeekMiss place={place} files={files} miss={miss} />}
      {!miss && explanation && (
        <>
          <SeekSteps place={place} segments={segments} seek={explanation} />
          <HiddenRecord seek={explanation} />
        </>
      )}
      {explanation && explanation.notes.length > 0 && <Caution>{explanation.notes.join(' ')}</Caution>}
      {otherFile ? (
        <OtherFileCard file={otherFile} />
      ) : (
        !place.seek &&
        segments.length > 0 && <SegmentsCard place={place} segments={segments} current={baseOffset} />
      )}
      {(segment ?? otherFile) && (
        <FileBar {...{ place, files, segment: segment ?? kept, otherFile, highWatermark }} />
      )}
      {otherFile ? (
        <OtherFileView key={otherFile.name} place={place} replica={replica} file={otherFile} />
      ) : segment ? (
        <SegmentView
          key={`${baseOffset} ${place.file} ${rewrites}`}
          place={{ ...place, batch }}
          {...{ replica, segment, hit, highWatermark }}
        />
      ) : (
        <NoSegment place={place} files={files} baseOffset={baseOffset} />
      )}
    </>
  );
}

function SegmentView({ highWatermark, ...props }: SegmentProps & Pick<Props, 'highWatermark'>): ReactNode {
  const { place, replica, segment, hit } = props;
  const { baseOffset, sizeBytes, endOffset } = segment;
  if (place.file === undefined) {
    const batches = { name: segmentFileName(baseOffset, 'log'), sizeBytes, endOffset, segment: baseOffset };
    return <LogView {...{ place, replica, batches, hit, highWatermark }} />;
  }
  if (place.file === 'index') return <OffsetIndexView {...props} />;
  if (place.file === 'timeindex') return <TimeIndexView {...props} />;
  if (place.file === 'txnindex' && segment.abortedTransactions > 0) {
    return <TransactionIndexView {...props} />;
  }
  return (
    <Missing title="There is no such file" place={openFile(place, baseOffset)}>
      The folder holds no <code>{fileNameOf(place, baseOffset)}</code>.
    </Missing>
  );
}

function NoSegment({
  place,
  files,
  baseOffset,
}: Pick<Props, 'place' | 'files'> & { baseOffset?: bigint }): ReactNode {
  const name = fileNameOf(place, baseOffset);
  if (name === undefined && baseOffset === undefined) {
    return (
      <div className="pane">
        <Notice icon={FolderOpen} title="This folder holds no files" />
      </div>
    );
  }
  const newest = { ...replicaOf(place), segment: files.segments.at(-1)?.baseOffset };
  return (
    <Missing title={`There is no such ${name === undefined ? 'segment' : 'file'}`} place={newest}>
      The folder holds no <code>{name ?? segmentFileName(baseOffset ?? 0n, 'log')}</code>. Retention may have
      deleted it, or compaction merged it into an earlier one.
    </Missing>
  );
}
