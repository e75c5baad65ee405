import type { ReactNode } from 'react';
import type { OtherFile } from '../../shared/api/files.ts';
import type { Leftover, LogFileKind } from '../../shared/log-file-name.ts';
import type { FilesPlace } from '../navigation/place.ts';
import { formatBytes } from '../text/numbers.ts';
import { Badge } from '../ui/badge.tsx';
import { BytesView } from './bytes-view.tsx';
import { EntriesView, LinesView } from './indexes/plain-views.tsx';
import { LogView } from './log/log-view.tsx';
import type { Replica } from './replica.ts';

const PURPOSES: Record<LogFileKind, string> = {
  log: 'A run of batches.',
  index: "A segment's offset index: where some of its batches start.",
  timeindex: "A segment's time index: its largest timestamp so far, at some of its offsets.",
  txnindex: "The transactions that a segment's markers aborted.",
  'producer-snapshot':
    'What was known of each idempotent producer below the offset in its name. A start replays the log from there.',
  'metadata-snapshot': "KRaft's metadata at one moment, as batches between a header and a footer record.",
  'offset-checkpoint': 'One offset for each partition, saved from time to time, so it may lag the logs.',
  'leader-epoch-checkpoint':
    "Where each leader's term began. Replicas compare these to find where their logs part.",
  'partition-metadata': 'Ties this folder to one topic.',
  'meta-properties': 'Ties this log directory to one cluster and one broker.',
  'quorum-state': "What this controller remembers of KRaft's elections.",
  'clean-shutdown': 'Written last in a clean stop. While it is here, a start skips recovery.',
  lock: 'A running broker locks this file. That it is here proves nothing.',
  other: "Not one of Kafka's files. A broker ignores it.",
};

const FATES: Record<Leftover, string> = {
  deleted: 'Retention or compaction has replaced it, and it awaits removal.',
  cleaned: "The cleaner's output, perhaps unfinished; a start removes it.",
  swap: "The cleaner's finished output; a start puts it in place of the segments that it covers.",
  tmp: 'Written in order to be renamed, and perhaps unfinished.',
  part: 'Still being written or fetched.',
  cut: 'Bytes that recovery or truncation took out of the log.',
};

/** What a file is, in the place of the segments' card. */
export function OtherFileCard({ file }: { file: OtherFile }): ReactNode {
  return (
    <section className="card file-card" aria-label="File">
      <header className="row">
        <h2 className="mono truncate">{file.name}</h2>
        {file.leftover && <Badge tone="warning">leftover, not counted</Badge>}
        <span className="muted push">{formatBytes(file.sizeBytes)}</span>
      </header>
      <p className="muted">
        {PURPOSES[file.kind]} {file.leftover && FATES[file.leftover]}
      </p>
    </section>
  );
}

export function OtherFileView(props: { place: FilesPlace; replica: Replica; file: OtherFile }): ReactNode {
  const { place, replica, file } = props;
  const { name, sizeBytes, form } = file;
  if (sizeBytes === 0 || form === 'bytes') return <BytesView {...props} />;
  if (form === 'lines') return <LinesView {...props} />;
  if (form === 'entries') return <EntriesView {...props} />;
  const batches = { name, sizeBytes, endOffset: file.offset ?? 0n };
  return <LogView {...{ place, replica, batches }} hit={undefined} highWatermark={null} />;
}
