import { type ReactNode, useState } from 'react';
import type { ReplicaFiles } from '../../shared/api/files.ts';
import { segmentFileName } from '../../shared/segment-file-name.ts';
import { useCall } from '../api/queries.ts';
import { filesOf, type FilesPlace } from '../navigation/place.ts';
import { Loading } from '../ui/notice.tsx';
import { StatusText } from '../ui/status-text.tsx';
import { FileBar } from './file-bar.tsx';
import { OffsetIndexView } from './indexes/offset-index-view.tsx';
import { TimeIndexView } from './indexes/time-index-view.tsx';
import { TransactionIndexView } from './indexes/transaction-index-view.tsx';
import { LogView } from './log/log-view.tsx';
import { Missing } from './missing.tsx';
import { OtherFileView } from './other-file-view.tsx';
import type { Replica, SegmentProps } from './replica.ts';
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
  const marker = explanation?.verdict === 'marker' ? explanation.transaction?.marker : undefined;
  const gap = explanation?.verdict === 'compacted' ? explanation.segmentStep?.baseOffset : undefined;
  const baseOffset = place.segment ?? found?.segment ?? marker?.segment ?? gap ?? kept?.baseOffset;
  const segment = segments.find((candidate) => candidate.baseOffset === baseOffset);
  const rewrites = useRewrites(place, files, segment);

  if (seek.isLoading) return <Loading>Seeking…</Loading>;
  const miss = seek.error ?? (found ? undefined : explanation);
  const batch = place.batch ?? (marker?.segment === baseOffset ? marker?.position : undefined);
  const hit = found?.segment === baseOffset ? explanation : undefined;
  return (
    <>
      <StatusText>
        <span title={files.directory}>
          broker-{replica.broker}/{replica.topic}-{replica.partition}
        </span>
        {` · log start ${files.logStartOffset} · `}
        {highWatermark === null ? `log end ${files.logEndOffset}` : `high watermark ${highWatermark}`}
      </StatusText>
      {miss && <SeekMiss place={place} files={files} miss={miss} />}
      {!miss && explanation && (
        <>
          <SeekSteps place={place} segments={segments} seek={explanation} />
          <HiddenRecord seek={explanation} />
        </>
      )}
      {!place.seek && <SegmentsCard place={place} segments={segments} current={baseOffset} />}
      {segment ? (
        <>
          <FileBar place={place} files={files} segment={segment} highWatermark={highWatermark} />
          <FileView
            key={`${baseOffset} ${place.file} ${rewrites}`}
            place={{ ...place, batch }}
            {...{ replica, segment, hit, files, highWatermark }}
          />
        </>
      ) : (
        <Missing
          title="There is no such segment"
          place={{
            ...filesOf(place.topic, place.partition),
            broker: place.broker,
            segment: segments.at(-1)?.baseOffset,
          }}
        >
          The folder holds no <code>{segmentFileName(baseOffset ?? 0n, 'log')}</code>. Retention may have
          deleted it, or compaction merged it into an earlier one.
        </Missing>
      )}
    </>
  );
}

function FileView({ files, highWatermark, ...props }: SegmentProps & Props): ReactNode {
  const { place, replica } = props;
  if (place.file === undefined) return <LogView {...props} highWatermark={highWatermark} />;
  if (place.file === 'index') return <OffsetIndexView {...props} />;
  if (place.file === 'timeindex') return <TimeIndexView {...props} />;
  if (place.file === 'txnindex' && props.segment.abortedTransactions > 0) {
    return <TransactionIndexView {...props} />;
  }
  const file = files.otherFiles.find(({ name }) => name === place.file);
  if (file) return <OtherFileView replica={replica} file={file} />;
  return (
    <Missing title="There is no such file" place={{ ...place, file: undefined }}>
      The folder holds no <code>{place.file}</code>.
    </Missing>
  );
}
