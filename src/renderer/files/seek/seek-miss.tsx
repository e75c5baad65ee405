import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ReplicaFiles } from '../../../shared/api/files.ts';
import { type FilesPlace, hrefOf } from '../../navigation/place.ts';
import { openFile } from '../replica.ts';

interface Props {
  place: FilesPlace;
  files: ReplicaFiles;
  reason: string;
  /** The lookup itself failed. */
  isError: boolean;
}

export function SeekMiss({ place, files, reason, isError }: Props): ReactNode {
  const ends = { first: files.logStartOffset, last: files.logEndOffset - 1n };
  return (
    <section className="card overview-card seek-miss" role="alert" data-tone={isError ? 'danger' : 'warning'}>
      <header className="row">
        <SearchX />
        <h2>{isError ? 'The seek failed' : 'No such record'}</h2>
      </header>
      <p>{reason}</p>
      {ends.first <= ends.last && (
        <div className="row">
          {Object.entries(ends).map(([end, offset]) => (
            <a
              key={end}
              className="button"
              href={hrefOf({ ...openFile(place, undefined), seek: { by: 'offset', offset } })}
            >
              Seek the {end} record, {`${offset}`}
            </a>
          ))}
        </div>
      )}
    </section>
  );
}
