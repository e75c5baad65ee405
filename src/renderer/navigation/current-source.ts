import type { SourceId } from '../../shared/api/sources.ts';
import { splitSource } from '../../shared/source-path.ts';

export function currentSource(): SourceId {
  return 'location' in globalThis ? splitSource(location.hash.slice(1)).source : null;
}
