/** The address says which source the window shows: `#/folders/ID/topics` is an opened path's `#/topics`. */
import type { SourceId } from '../../shared/api/sources.ts';

export function splitSource(path: string): { source: SourceId; rest: string } {
  const [, source = null, rest = path] = /^\/folders\/([^/]+)(.*)$/.exec(path) ?? [];
  return { source, rest };
}

export function inSource(source: SourceId, path: string): string {
  return source === null ? path : `/folders/${source}${path}`;
}

export function currentSource(): SourceId {
  return 'location' in globalThis ? splitSource(location.hash.slice(1)).source : null;
}
