import type { ReactNode } from 'react';
import type { FolderOverview } from '../../shared/api/sources.ts';
import { useCall } from '../api/queries.ts';
import { SeekForm } from '../files/seek/seek-form.tsx';
import type { FilesPlace } from '../navigation/place.ts';
import { Redirect } from '../navigation/redirect.tsx';
import { splitPath } from '../text/paths.ts';
import { Caution } from '../ui/caution.tsx';
import { Loaded } from '../ui/notice.tsx';
import { LEFTOVER_MEANINGS } from './leftovers.ts';
import { StoredFiles } from './stored-files.tsx';

interface Props {
  overview: FolderOverview;
  folder: string;
  place: FilesPlace;
}

/** Files that belong to no replica: a log directory's own, a leftover folder's, or one opened alone. */
export function LooseFilesScreen({ overview, folder, place }: Props): ReactNode {
  const replica = { topic: '', partition: 0, broker: 0, folder };
  const hasSegments = Boolean(useCall('files.list', replica).data?.segments.length);
  const name = folder === '.' ? splitPath(overview.path).name : folder;
  return (
    <Loaded query={useCall('folder.locate', { folder })} what="the folder">
      {({ replica: served, fate }) =>
        served ? (
          <Redirect to={{ ...place, ...served, folder: undefined }} />
        ) : (
          <div className="screen fill">
            <div className="screen-title row">
              <h1 className="truncate" title={name}>
                {name}
              </h1>
              <SeekForm key={`${hasSegments}`} place={place} hasOffsets={hasSegments} />
            </div>
            {fate && (
              <Caution>
                {LEFTOVER_MEANINGS[fate]} A broker would not serve it, and no total counts it.
              </Caution>
            )}
            <StoredFiles place={place} replica={replica} />
          </div>
        )
      }
    </Loaded>
  );
}
