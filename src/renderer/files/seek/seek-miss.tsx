import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ReplicaFiles } from '../../../shared/api/files.ts';
import type { SeekExplanation, SeekVerdict } from '../../../shared/api/seek.ts';
import { type FilesPlace, hrefOf } from '../../navigation/place.ts';
import { seekOffset } from '../replica.ts';

const TITLES: Partial<Record<SeekVerdict, string>> = {
  deleted: 'Deleted',
  compacted: 'Compacted away',
  marker: 'A marker, not a record',
  damaged: 'Lost to damage',
};

interface Props {
  place: FilesPlace;
  files: ReplicaFiles;
  /** An error if the lookup itself failed. */
  miss: SeekExplanation | Error;
}

export function SeekMiss({ place, files, miss }: Props): ReactNode {
  const isError = miss instanceof Error;
  const [first, last] = [files.logStartOffset, files.logEndOffset - 1n];
  const next = isError ? null : miss.nextOffset;
  const ends: Record<string, bigint> =
    first <= last && (isError || miss.verdict === 'past-end') ? { first, last } : {};
  return (
    <section
      className="card overview-card seek-miss"
      role="alert"
      data-tone={isError || miss.verdict === 'damaged' ? 'danger' : 'warning'}
    >
      <header className="row">
        <SearchX />
        <h2>{isError ? 'The seek failed' : (TITLES[miss.verdict] ?? 'No such record')}</h2>
      </header>
      <p>{isError ? miss.message : miss.reason}</p>
      <div className="row">
        {Object.entries(next === null ? ends : { next }).map(([which, offset]) => (
          <a key={which} className="button" href={hrefOf(seekOffset(place, offset))}>
            Seek the {which} record, {`${offset}`}
          </a>
        ))}
      </div>
    </section>
  );
}
