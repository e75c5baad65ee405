import type { ReactNode } from 'react';
import type { InternalTopicName } from '../../shared/topic-name.ts';
import { PlaceLink } from '../navigation/place-link.tsx';
import { countOf } from '../text/numbers.ts';
import { Caution } from '../ui/caution.tsx';

interface Props {
  topic: InternalTopicName;
  partitions: number[] | undefined;
  /** What they coordinate, in the plural. */
  what: string;
}

export function UnavailableCoordinators({ topic, partitions = [], what }: Props): ReactNode {
  if (partitions.length === 0) return null;
  return (
    <Caution>
      Some {what} may be missing here: {countOf(partitions.length, 'partition')} of{' '}
      <PlaceLink to={{ screen: 'partitions', topic }}>{topic}</PlaceLink>{' '}
      {partitions.length === 1 ? 'has' : 'have'} no coordinator now. They return once a broker that is in sync
      is up and has read its log.
    </Caution>
  );
}
