import type { ReactNode } from 'react';
import { useCall } from '../api/queries.ts';
import { useSource } from '../api/source.ts';
import { StatusText } from '../ui/status-text.tsx';

/** Says, in the status bar, which of an opened path's replicas is listed, since they may have diverged. */
export function ReplicaStatus({ topic, partition }: { topic: string; partition?: number }): ReactNode {
  const held = useSource().folder?.topics.find(({ name }) => name === topic);
  const hasSeveral = held !== undefined && held.replicationFactor > 1;
  const query = hasSeveral && partition !== undefined ? { topic, partition } : null;
  const folder = useCall('folder.listedReplica', query).data;
  if (!hasSeveral) return null;
  return (
    <StatusText>
      Read from {query && folder ? `${folder}, the replica` : 'each partition’s replica'} with the newest
      leader epoch
    </StatusText>
  );
}
