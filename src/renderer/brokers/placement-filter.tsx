import type { ReactNode } from 'react';
import { PARTITION_TROUBLES, type PartitionTrouble, type TopicSummary } from '../../shared/api/cluster.ts';
import { type BrokersPlace, hrefOf } from '../navigation/place.ts';
import { go } from '../navigation/router.ts';
import { formatCount, sum } from '../text/numbers.ts';
import { ListFilter } from '../ui/list-filter.tsx';
import type { Narrowing } from './placement-rows.ts';

const KINDS = {
  all: { name: 'All partitions', tone: 'neutral', figure: 'partitionCount' },
  offline: { name: 'Offline', tone: 'danger', figure: 'offlinePartitions' },
  'under-replicated': { name: 'Under-replicated', tone: 'warning', figure: 'underReplicatedPartitions' },
} as const;

export function narrowingTo(only: PartitionTrouble | undefined, filter = ''): Narrowing<TopicSummary> {
  const wanted = filter.trim().toLowerCase();
  return {
    listedIn: (topic) => topic[KINDS[only ?? 'all'].figure],
    isShown: ({ name }) => name.toLowerCase().includes(wanted),
  };
}

export function countPartitions(
  topics: TopicSummary[],
  { listedIn, isShown }: Narrowing<TopicSummary>,
): number {
  return sum(topics.filter(isShown).map(listedIn));
}

export function PlacementFilter({
  topics,
  place,
}: {
  topics: TopicSummary[];
  place: BrokersPlace;
}): ReactNode {
  return (
    <div className="placement-filter row">
      <nav className="row placement-filter" aria-label="Partitions to show">
        {[undefined, ...PARTITION_TROUBLES].map((only) => {
          const { name, tone } = KINDS[only ?? 'all'];
          const count = countPartitions(topics, narrowingTo(only, place.filter));
          return (
            <a
              key={name}
              className="button"
              href={hrefOf({ ...place, only })}
              aria-current={only === place.only}
            >
              {name}{' '}
              <span className="badge" data-tone={count > 0 ? tone : 'neutral'}>
                {formatCount(count)}
              </span>
            </a>
          );
        })}
      </nav>
      <ListFilter
        label="Filter the placement"
        placeholder="Filter by topic"
        value={place.filter ?? ''}
        onChange={(text) => go({ ...place, filter: text }, { replace: true })}
      />
    </div>
  );
}
