import { File } from 'lucide-react';
import type { ReactNode } from 'react';
import type { OtherFile } from '../../shared/api/files.ts';
import type { FilesPlace } from '../navigation/place.ts';
import { go } from '../navigation/router.ts';
import { Notice } from '../ui/notice.tsx';
import { fileBytes } from './hex/byte-sources.ts';
import { HexView } from './hex/hex-view.tsx';
import type { Replica } from './replica.ts';
import { SelectedBytes } from './selected-bytes.tsx';

/** A file that is empty, or has no layout that we know. */
export function BytesView(props: { place: FilesPlace; replica: Replica; file: OtherFile }): ReactNode {
  const { place, replica, file } = props;
  const { byte } = place;
  const selection = byte !== undefined && byte < file.sizeBytes ? { start: byte, length: 1 } : undefined;
  return (
    <div className="pane">
      {file.sizeBytes === 0 ? (
        <Notice icon={File} title="This file is empty" />
      ) : (
        <HexView
          label={`Bytes of ${file.name}`}
          source={fileBytes(replica, file.name, file.sizeBytes)}
          selection={selection}
          paint={(at) => (at === byte ? { tone: 'accent', weight: 'solid' } : {})}
          onPick={(picked) => go({ ...place, byte: picked }, { replace: true })}
        />
      )}
      {selection && <SelectedBytes range={selection} />}
    </div>
  );
}
