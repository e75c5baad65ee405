import type { ReactNode } from 'react';
import { filesOf, type FilesPlace } from '../navigation/place.ts';
import { go } from '../navigation/router.ts';
import { formatSpan } from '../text/numbers.ts';
import { Picker } from '../ui/picker.tsx';

export function PartitionPicker({
  place,
  partitions,
}: {
  place: FilesPlace;
  partitions: number[];
}): ReactNode {
  return (
    <Picker
      label="Partition"
      placeholder={`Partition number, ${formatSpan(partitions[0] ?? 0, partitions.at(-1) ?? 0)}`}
      search={(text) => partitions.filter((partition) => `${partition}`.startsWith(text))}
      isCurrent={(partition) => partition === place.partition}
      renderItem={(partition) => `Partition ${partition}`}
      onPick={(partition) => go(filesOf(place.topic, partition))}
    >
      Partition {place.partition}
    </Picker>
  );
}
