import type { ReactNode } from 'react';
import { NotFound } from '../navigation/not-found.tsx';
import type { FilesPlace } from '../navigation/place.ts';

interface Props {
  title: string;
  /** The log to offer instead. */
  place: FilesPlace;
  children: ReactNode;
}

export function Missing({ title, place, children }: Props): ReactNode {
  return (
    <div className="pane">
      <NotFound
        title={title}
        wayOut={{
          label:
            place.folder === undefined
              ? `Open the log of partition ${place.partition}`
              : 'Back to the folder',
          place,
        }}
      >
        {children}
      </NotFound>
    </div>
  );
}
