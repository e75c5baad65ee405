import type { ReactNode } from 'react';
import { countOf } from '../../shared/text.ts';
import type { InternalTopicName } from '../../shared/topic-name.ts';
import { useSource } from '../api/source.ts';
import { PlaceLink } from '../navigation/place-link.tsx';
import { Caution } from '../ui/caution.tsx';

interface Props {
  topic: InternalTopicName;
  partitions: number[] | undefined;
  /** What they coordinate, in the plural. */
  what: string;
}

export function UnavailableCoordinators({ topic, partitions = [], what }: Props): ReactNode {
  const { folder } = useSource();
  if (partitions.length === 0) return null;
  if (folder) {
    return (
      <Caution>
        Some {what} may be missing or out of date: {countOf(partitions.length, 'partition')} of {topic} could
        not be read whole. <PlaceLink to={{ screen: 'health' }}>Health</PlaceLink> says where.
      </Caution>
    );
  }
  return (
    <Caution>
      Some {what} may be missing here: {countOf(partitions.length, 'partition')} of{' '}
      <PlaceLink to={{ screen: 'partitions', topic }}>{topic}</PlaceLink>{' '}
      {partitions.length === 1 ? 'has' : 'have'} no coordinator now. They return once a broker that is in sync
      is up and has read its log.
    </Caution>
  );
}
