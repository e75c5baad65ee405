/** The address says which source the window shows: `#/folders/ID/topics` is an opened path's `#/topics`. */
import type { SourceId } from './api/sources.ts';

export function splitSource(path: string): { source: SourceId; rest: string } {
  const [, source = null, rest = path] = /^\/folders\/([^/]+)(.*)$/.exec(path) ?? [];
  return { source, rest };
}

export function inSource(source: SourceId, path = ''): string {
  return source === null ? path : `/folders/${source}${path}`;
}
