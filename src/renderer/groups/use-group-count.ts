import { isFolder, type Overview } from '../../shared/api/sources.ts';
import { useCall } from '../api/queries.ts';

/** An opened path's groups are counted only when asked for, since that replays a log. */
export function useGroupCount(overview: Overview): number | undefined {
  const stored = useCall('groups.list', isFolder(overview) ? { search: '', start: 0, limit: 0 } : null);
  return isFolder(overview) ? stored.data?.total : overview.groupCount;
}
