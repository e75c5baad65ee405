import type { UseQueryResult } from '@tanstack/react-query';
import type { PartitionSummary } from '../../shared/api/cluster.ts';
import { useCall } from '../api/queries.ts';

/** A live page that holds just this partition, or nothing if the topic lacks it. */
export function usePartition(topic: string, partition: number): UseQueryResult<PartitionSummary[]> {
  return useCall('partitions.list', { topic, start: partition, limit: 1 });
}
