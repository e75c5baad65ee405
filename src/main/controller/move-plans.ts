import { placeReplicas } from '../../shared/placement.ts';
import { type MetadataImage, type Partition, replicationFactorOf } from './metadata-image.ts';

export interface PlannedMove extends Partition {
  to: number[];
}

/** The moves that would put replica j of each partition i on broker (i + j) mod n. */
export function planRebalance(image: MetadataImage): PlannedMove[] {
  return [...image.partitions()]
    .map((partition) => ({
      ...partition,
      to: placeReplicas(partition.index, replicationFactorOf(partition.state), image.brokerIds),
    }))
    .filter(({ state, to }) => to.join() !== (state.move?.to ?? state.replicas).join());
}

/**
 * The moves that would empty one broker and touch nothing else. Each of its replicas goes to the least
 * loaded broker that lacks the partition, or is dropped where every broker has it.
 */
export function planDrain(image: MetadataImage, brokerId: number): PlannedMove[] {
  const partitions = [...image.partitions()].map((partition) => ({
    ...partition,
    to: partition.state.move?.to ?? partition.state.replicas,
  }));
  const load = new Map(
    image.brokerIds.map((id) => [id, partitions.filter(({ to }) => to.includes(id)).length]),
  );
  const loadOf = (id: number): number => load.get(id) ?? 0;
  return partitions
    .filter(({ to }) => to.includes(brokerId))
    .map(({ to, ...partition }) => {
      const heirs = image.brokerIds
        .filter((id) => !to.includes(id))
        .sort((a, b) => loadOf(a) - loadOf(b))
        .slice(0, 1);
      for (const heir of heirs) load.set(heir, loadOf(heir) + 1);
      return { ...partition, to: to.flatMap((id) => (id === brokerId ? heirs : [id])) };
    });
}
