import type { FolderTopic, StoredPartition } from '../../shared/api/sources.ts';
import { useCall } from '../api/queries.ts';

const PAGE_ROWS = 100;

/** The partition at a place in the topic's list, from a page that its neighbours share. */
export function useStoredPartition(topic: FolderTopic, place: number): StoredPartition | undefined {
  const query = { topic: topic.name, start: place - (place % PAGE_ROWS), limit: PAGE_ROWS };
  const page = useCall('folder.partitions', place < 0 ? null : query);
  // Found by number, since the page and the topic may be from either side of a refresh.
  return page.data?.find(({ partition }) => partition === topic.partitions[place]);
}
