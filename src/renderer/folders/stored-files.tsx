import '../files/files.css';
import type { ReactNode } from 'react';
import { useCall } from '../api/queries.ts';
import { ReplicaView } from '../files/replica-view.tsx';
import type { Replica } from '../files/replica.ts';
import type { FilesPlace } from '../navigation/place.ts';
import { Loaded } from '../ui/notice.tsx';

export function StoredFiles({ place, replica }: { place: FilesPlace; replica: Replica }): ReactNode {
  return (
    <Loaded query={useCall('files.list', replica)} what="the files">
      {(files) => <ReplicaView key={files.directory} {...{ place, replica, files }} highWatermark={null} />}
    </Loaded>
  );
}
