import type { ReactNode } from 'react';
import type { BrokerSummary, PartitionMove } from '../../shared/api/cluster.ts';
import { countOf } from '../../shared/text.ts';
import { Caution } from '../ui/caution.tsx';

export function FewerReplicasCaution({ moves }: { moves: PartitionMove[] }): ReactNode {
  const count = moves.filter(({ from, to }) => to.length < from.length).length;
  if (count === 0) return null;
  return (
    <Caution>
      {countOf(count, 'partition')} will have fewer replicas than now, and will survive fewer failures.
    </Caution>
  );
}

/** Names the brokers that may hold a move up. */
export function StallCautions({
  brokers,
  moves,
}: {
  brokers: BrokerSummary[];
  moves: PartitionMove[];
}): ReactNode {
  return brokers.map(({ id, state, isolated }) => {
    const receives = moves.some(({ from, to }) => to.includes(id) && !from.includes(id));
    if (state !== 'up') {
      return receives && <Caution key={id}>Broker {id} is down: a copy to it waits until it starts.</Caution>;
    }
    const isInvolved = receives || moves.some(({ from }) => from.includes(id));
    return (
      isolated &&
      isInvolved && (
        <Caution key={id}>Broker {id} is isolated: a copy to or from it waits until it rejoins.</Caution>
      )
    );
  });
}
