import './replicas.css';
import type { ReactNode } from 'react';

/** A long topic name is cut, but never the number. */
export function PartitionName({ topic, partition }: { topic: string; partition: number }): ReactNode {
  return (
    <code className="partition-name" title={`${topic}-${partition}`}>
      <span className="truncate">{topic}</span>-{partition}
    </code>
  );
}
