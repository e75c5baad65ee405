import type { ReactNode } from 'react';
import type { TopicSummary } from '../../shared/api/cluster.ts';
import { filesOf, type FilesPlace } from '../navigation/place.ts';
import { go } from '../navigation/router.ts';
import { replicaRole } from '../replicas/replica-role.ts';
import { usePartition } from '../replicas/use-partition.ts';
import { ChoiceMenu } from '../ui/choice-menu.tsx';
import { PartitionPicker } from './partition-picker.tsx';
import { brokerOf } from './replica.ts';
import { SeekForm } from './seek/seek-form.tsx';

/** Which partition and replica to look at, and the seek. */
export function FilesControls({ topic, place }: { topic: TopicSummary; place: FilesPlace }): ReactNode {
  const summary = usePartition(topic.name, place.partition).data?.[0];
  const broker = summary && `${brokerOf(place, summary)}`;
  const replicas: Record<string, string> = Object.fromEntries(
    summary?.replicas.map((replica) => [
      replica.broker,
      `Broker ${replica.broker}, ${replicaRole(summary, replica)}`,
    ]) ?? [],
  );

  return (
    <>
      <PartitionPicker place={place} partitions={[...Array(topic.partitionCount).keys()]} />
      {broker &&
        broker in replicas &&
        (summary.replicas.length > 1 ? (
          <ChoiceMenu
            label="Replica"
            choices={replicas}
            value={broker}
            onChange={(next) =>
              go({ ...filesOf(topic.name, place.partition), broker: Number(next), seek: place.seek })
            }
          />
        ) : (
          <span className="replica-name muted">{replicas[broker]}</span>
        ))}
      <SeekForm place={place} />
    </>
  );
}
