import { Check, ChevronDown, Cloud, Laptop, Plus, Server } from 'lucide-react';
import { DropdownMenu } from 'radix-ui';
import { type ReactNode, useEffect } from 'react';
import type { SourceId } from '../../shared/api/sources.ts';
import { useCall } from '../api/queries.ts';
import { useSource } from '../api/source.ts';
import { hrefOf } from '../navigation/place.ts';
import { useSourceId } from '../navigation/router.ts';
import { FloatingMenu } from '../ui/floating.tsx';

/** Names the connection that is shown, and leads to the other clusters. */
export function ClusterMenu(): ReactNode {
  const { connection } = useSource();
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger
        className="button cluster-menu"
        aria-label={connection ? `Clusters: ${connection.name}` : 'Clusters'}
        title={
          connection ? `${connection.name}, at ${connection.bootstrap}` : 'Switch clusters, or connect to one'
        }
      >
        {connection ? <Cloud /> : <Server />}
        <span className="truncate">{connection?.name ?? 'Clusters'}</span>
        <ChevronDown />
      </DropdownMenu.Trigger>
      <FloatingMenu className="cluster-choices">
        <Choices />
      </FloatingMenu>
    </DropdownMenu.Root>
  );
}

function Choices(): ReactNode {
  // A change to the list is announced only to the source that it is about.
  const known = useCall('sources.list', {});
  const { refetch } = known;
  useEffect(() => void refetch({ cancelRefetch: false }), [refetch]);
  const current = useSourceId();
  const choice = (source: SourceId, name: string, detail: string): ReactNode => (
    <DropdownMenu.Item key={source} asChild className="option action">
      <a href={hrefOf({ screen: 'brokers' }, source)} aria-current={source === current}>
        {source === current ? <Check /> : source === null ? <Laptop /> : <Cloud />}
        <span className="truncate">{name}</span>
        <small className="muted truncate">{detail}</small>
      </a>
    </DropdownMenu.Item>
  );
  return (
    <>
      {known.data?.hasCluster && choice(null, 'Local cluster', 'On this machine')}
      {known.data?.connections.map(({ id, name, bootstrap, isUnlocked }) =>
        choice(id, name, `${isUnlocked ? 'Unlocked' : 'Read-only'} · ${bootstrap}`),
      )}
      <DropdownMenu.Item asChild className="option action">
        <a href={hrefOf({ screen: 'connections' }, null)}>
          <Plus />
          Connect to Apache Kafka…
          <small className="muted">Add, edit or remove a connection</small>
        </a>
      </DropdownMenu.Item>
    </>
  );
}
