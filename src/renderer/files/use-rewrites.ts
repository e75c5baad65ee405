import { useEffect, useRef, useState } from 'react';
import type { ReplicaFiles, SegmentSummary } from '../../shared/api/files.ts';
import { queryClient } from '../api/client.ts';
import type { FilesPlace } from '../navigation/place.ts';
import { go } from '../navigation/router.ts';

/**
 * Counts how often compaction or truncation has rewritten the open segment. Each time, byte positions in
 * it mean nothing any more, so the selection and what was read are dropped.
 */
export function useRewrites(
  place: FilesPlace,
  files: ReplicaFiles,
  segment: SegmentSummary | undefined,
): number {
  const [rewrites, setRewrites] = useState(0);
  const seen = useRef({ files, segment });
  useEffect(() => {
    const before = seen.current;
    seen.current = { files, segment };
    if (before.files.generation === files.generation) return;
    void queryClient.invalidateQueries({
      predicate: ({ queryKey }) => String(queryKey[0]).startsWith('files.') && queryKey[0] !== 'files.list',
    });
    if (!segment || before.segment?.baseOffset !== segment.baseOffset) return;
    const growth = segment.sizeBytes - before.segment.sizeBytes;
    if (growth === 0 || (growth > 0 && before.segment === before.files.segments.at(-1))) return;
    setRewrites((count) => count + 1);
    go({ ...place, batch: undefined, entry: undefined, byte: undefined }, { replace: true });
  }, [place, files, segment]);
  return rewrites;
}
