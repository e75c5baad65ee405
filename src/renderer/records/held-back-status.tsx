import type { ReactNode } from 'react';
import { MAX_PAGE_ROWS } from '../../shared/limits.ts';
import { countOf } from '../../shared/text.ts';
import { useCall } from '../api/queries.ts';
import { useCan, useSource } from '../api/source.ts';
import { PlaceLink } from '../navigation/place-link.tsx';
import { listedAt } from '../navigation/place.ts';
import { Elapsed } from '../ui/elapsed.tsx';
import { StatusText } from '../ui/status-text.tsx';

/** Names, in the status bar, the oldest open transaction that holds this topic's or partition's readers back. */
export function HeldBackStatus({ topic, partition }: { topic: string; partition?: number }): ReactNode {
  const { folder } = useSource();
  const query = useCan('transactions.list') ? { start: 0, limit: MAX_PAGE_ROWS } : null;
  const open = useCall('transactions.list', query).data?.transactions ?? [];
  const [first, ...others] = open.flatMap(({ partitions, producerId, startedAtMs }) =>
    partitions
      .filter((held) => held.topic === topic && (partition ?? held.partition) === held.partition)
      .flatMap(({ partition: number, firstOffset, offsetsHeldBack }) =>
        firstOffset === null || offsetsHeldBack === null
          ? []
          : { producerId, startedAtMs, number, firstOffset },
      ),
  );
  if (!first) return null;
  const { producerId, startedAtMs, number, firstOffset } = first;
  return (
    <StatusText>
      Producer {`${producerId}`} {folder ? 'left' : 'has held'}{' '}
      <PlaceLink to={{ screen: 'transactions' }}>a transaction</PlaceLink> open
      {!folder && (
        <>
          {' '}
          for <Elapsed sinceMs={startedAtMs} />
        </>
      )}
      : read_committed consumers wait at{' '}
      <PlaceLink to={{ ...listedAt(topic, number, firstOffset), isolation: 'everything' }}>
        offset {`${firstOffset}`}
      </PlaceLink>
      {partition === undefined && ` of partition ${number}`}
      {others.length > 0 && `, and in ${countOf(others.length, 'other partition')}`}
    </StatusText>
  );
}
