/** What the client must know of each kind of request. */

/**
 * All that a locked connection sends. It names what is allowed, so that a new request is refused until it is judged.
 * FindCoordinator is absent because it creates `__consumer_offsets`.
 */
const READS = new Set([
  'ApiVersions',
  'ConsumerGroupDescribe',
  'DescribeConfigs',
  'DescribeGroups',
  'DescribeLogDirs',
  'DescribeProducers',
  'Fetch',
  'ListGroups',
  'ListOffsets',
  'ListPartitionReassignments',
  'Metadata',
  'OffsetFetch',
]);

/** A broker answers a connection's requests one at a time, so each lane has a connection of its own. */
export type Lane = 'quick' | 'fetch' | 'disk' | 'write';

/** How long a broker may say nothing. A write gets longer than the 30 seconds that it grants the broker. */
const PATIENCE_MS: Record<Lane, number> = { quick: 8000, fetch: 8000, disk: 30_000, write: 40_000 };

interface Api {
  name: string;
}

export function isRead({ name }: Api): boolean {
  return READS.has(name);
}

export function laneOf(api: Api): Lane {
  if (api.name === 'Fetch') return 'fetch';
  if (api.name === 'DescribeLogDirs') return 'disk';
  return isRead(api) ? 'quick' : 'write';
}

export function patienceMs(api: Api): number {
  return PATIENCE_MS[laneOf(api)];
}
