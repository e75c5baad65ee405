import type { ReactNode } from 'react';
import { useSource } from '../api/source.ts';
import { PlaceLink } from '../navigation/place-link.tsx';

export function BrokerName({ id }: { id: number }): ReactNode {
  const { folder } = useSource();
  if (folder) return folder.brokers.find((broker) => broker.id === id)?.name;
  return <PlaceLink to={{ screen: 'broker', broker: id }}>Broker {id}</PlaceLink>;
}
