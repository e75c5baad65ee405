import type { PartitionSummary, TopicSummary } from '../../shared/api/cluster.ts';
import { countOf } from '../../shared/text.ts';
import { formatCount } from '../text/numbers.ts';

export interface Health {
  level: 'healthy' | 'moving' | 'degraded' | 'refusing' | 'offline';
  text: string;
  /** What follows from it. */
  meaning: string;
}

const HEALTHY: Health = { level: 'healthy', text: 'in sync', meaning: 'Every replica is in sync.' };

/** The worst that can be said of a partition. */
export function partitionHealth({
  leader,
  replicas,
  minInSyncReplicas,
}: Pick<PartitionSummary, 'leader' | 'replicas' | 'minInSyncReplicas'>): Health {
  if (leader === null) {
    const meaning = 'No replica that is in sync is up, so nothing can be produced or consumed.';
    return { level: 'offline', text: 'offline', meaning };
  }
  const inSync = replicas.filter((replica) => replica.inSync).length;
  if (minInSyncReplicas !== null && inSync < minInSyncReplicas) {
    const meaning = `${inSync} in sync, and min.insync.replicas is ${minInSyncReplicas}: acks=all is refused.`;
    return { level: 'refusing', text: 'below min ISR', meaning };
  }
  const behind = replicas.filter((replica) => !replica.inSync && replica.moving !== 'adding').length;
  if (behind > 0) {
    const meaning = `${countOf(behind, 'replica')} cannot take over without losing records.`;
    return { level: 'degraded', text: `${behind} out of sync`, meaning };
  }
  if (replicas.every((replica) => replica.moving === null)) return HEALTHY;
  return { level: 'moving', text: 'moving', meaning: 'The old replicas go once the new ones are in sync.' };
}

export function topicHealth({ offlinePartitions, underReplicatedPartitions }: TopicSummary): Health {
  if (offlinePartitions > 0) {
    const meaning = `${countOf(offlinePartitions, 'partition')} without a leader.`;
    return { level: 'offline', text: `${formatCount(offlinePartitions)} offline`, meaning };
  }
  if (underReplicatedPartitions === 0) return HEALTHY;
  const meaning = `${countOf(underReplicatedPartitions, 'partition')} with a replica that is not in sync.`;
  return { level: 'degraded', text: `${formatCount(underReplicatedPartitions)} under-replicated`, meaning };
}
