import { type ReactNode, useState } from 'react';
import type { ClusterOverview } from '../../shared/api/cluster.ts';
import { useAction } from '../api/queries.ts';
import { HealthBadge } from '../replicas/health-badge.tsx';
import { topicHealth } from '../replicas/health.ts';
import { ActionFailure } from '../ui/action-failure.tsx';
import { PartitionCells } from './partition-cells.tsx';
import { PartitionDialog, type PartitionTask } from './partition-dialog.tsx';
import { PlacementGrid } from './placement-grid.tsx';

export function ClusterPlacement({ cluster: { brokers, topics } }: { cluster: ClusterOverview }): ReactNode {
  const [task, setTask] = useState<PartitionTask | null>(null);
  const cancel = useAction('partitions.move');
  return (
    <>
      <PlacementGrid
        brokers={brokers}
        topics={topics}
        cells={({ topic: { name }, ...row }) => (
          <PartitionCells
            {...row}
            brokers={brokers}
            topic={name}
            onTask={setTask}
            onCancelMove={() =>
              cancel.mutate({ moves: [{ topic: name, partition: row.partition, to: null }] })
            }
          />
        )}
        summary={(topic) => {
          const health = topicHealth(topic);
          return health.level !== 'healthy' && <HealthBadge health={health} />;
        }}
      />
      {task && <PartitionDialog task={task} brokers={brokers} onClose={() => setTask(null)} />}
      <ActionFailure action={cancel} what="cancel the move" />
    </>
  );
}
