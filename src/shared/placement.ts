/** Replica j of partition i goes to broker (i + j) mod n. The first is the preferred leader. */
export function placeReplicas(
  partition: number,
  replicationFactor: number,
  sortedBrokerIds: readonly number[],
): number[] {
  const first = partition % sortedBrokerIds.length;
  return [...sortedBrokerIds.slice(first), ...sortedBrokerIds.slice(0, first)].slice(0, replicationFactor);
}
