import type { ReactNode } from 'react';
import type { BrokerSummary, PartitionMove } from '../../shared/api/cluster.ts';
import { Caution } from '../ui/caution.tsx';

/** Names the brokers that would be given a replica but cannot copy it now. */
export function StallCaution({
  brokers,
  moves,
}: {
  brokers: BrokerSummary[];
  moves: PartitionMove[];
}): ReactNode {
  return brokers
    .filter(({ state, isolated }) => state !== 'up' || isolated)
    .filter(({ id }) => moves.some(({ from, to }) => to.includes(id) && !from.includes(id)))
    .map(({ id, state }) => (
      <Caution key={id}>
        Broker {id} is {state === 'up' ? 'isolated' : 'down'}: a move to it waits until it is back.
      </Caution>
    ));
}
