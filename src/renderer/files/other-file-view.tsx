import { File } from 'lucide-react';
import { Fragment, type ReactNode, useState } from 'react';
import type { ReplicaFiles } from '../../shared/api/files.ts';
import { useCall } from '../api/queries.ts';
import { formatBytes } from '../text/numbers.ts';
import { visibleText } from '../text/visible-text.ts';
import { Loaded, Notice } from '../ui/notice.tsx';
import { fileBytes } from './hex/byte-sources.ts';
import { HexView } from './hex/hex-view.tsx';
import type { Replica } from './replica.ts';
import { ViewSwitch } from './view-switch.tsx';

const MAX_TEXT_BYTES = 64 * 1024;

export function OtherFileView({
  replica,
  file,
}: {
  replica: Replica;
  file: ReplicaFiles['otherFiles'][number];
}): ReactNode {
  const { name, sizeBytes } = file;
  const isText = file.kind === 'text' && sizeBytes <= MAX_TEXT_BYTES;
  const [view, setView] = useState<'text' | 'hex'>(isText ? 'text' : 'hex');
  const text = useCall(
    'files.bytes',
    view === 'text' ? { ...replica, file: name, start: 0, length: MAX_TEXT_BYTES } : null,
  );
  return (
    <div className="pane">
      <div className="pane-header">
        {isText && <ViewSwitch views={{ text: 'Text', hex: 'Hex' }} value={view} onChange={setView} />}
        <h2 className="mono truncate push">{name}</h2>
        <span className="muted">{formatBytes(sizeBytes)}</span>
      </div>
      {sizeBytes === 0 && <Notice icon={File} title="This file is empty" />}
      {sizeBytes > 0 && view === 'hex' && (
        <HexView label={name} source={fileBytes(replica, name, sizeBytes)} />
      )}
      {sizeBytes > 0 && view === 'text' && (
        <Loaded query={text} what={name}>
          {(bytes) => (
            <pre className="file-text payload">
              {visibleText(bytes).map((piece, index) => (
                <Fragment key={index}>
                  {piece.escaped ? <mark>{piece.text.replaceAll('\\n', '\\n\n')}</mark> : piece.text}
                </Fragment>
              ))}
            </pre>
          )}
        </Loaded>
      )}
    </div>
  );
}
