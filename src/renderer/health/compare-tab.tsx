import { GitCompareArrows } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ComparedPartition } from '../../shared/api/health.ts';
import type { FolderOverview } from '../../shared/api/sources.ts';
import { describeComparison, describeDivergentBatch } from '../../shared/health-text.ts';
import { useAction } from '../api/queries.ts';
import { Field } from '../ui/field.tsx';
import { Notice } from '../ui/notice.tsx';
import { FileLink, FindingList } from './finding-list.tsx';
import { HealthJobView, useJob } from './job.tsx';

export function CompareTab({ folder }: { folder: FolderOverview }): ReactNode {
  const query = useJob('health.comparison');
  // Its button is not disabled meanwhile, which would take the focus from it.
  const isRunning = query.data?.state === 'running';
  const compare = useAction('health.compare');
  const [other, setOther] = useState('');
  const hasReplicas = folder.topics.some(({ replicationFactor }) => replicationFactor > 1);
  return (
    <>
      <form
        className="health-form row"
        onSubmit={(event) => {
          event.preventDefault();
          if (isRunning) return;
          compare.mutate(hasReplicas && other.trim() === '' ? {} : { other: other.trim() });
        }}
      >
        <Field
          label="Compare with"
          hint={
            hasReplicas
              ? 'The path of another replica, or empty to compare those that are here.'
              : 'Another replica’s folder, or another broker’s log directory.'
          }
          problem={compare.error?.message}
        >
          {(control) => (
            <input {...control} value={other} onChange={({ target }) => setOther(target.value)} />
          )}
        </Field>
        <button className="button solid" data-tone="accent" aria-busy={isRunning}>
          Compare
        </button>
      </form>
      <HealthJobView
        task="compare"
        query={query}
        invitation={
          <Notice icon={GitCompareArrows} title="Find where replicas first differ">
            Batches are matched by offset, leader epoch and checksum, whatever their segments.
          </Notice>
        }
      >
        {(report) => (
          <>
            <p role="status">
              <strong>{describeComparison(report)}</strong>
            </p>
            {report.partitions.map((partition) => (
              <Divergence key={partition.name} partition={partition} />
            ))}
            <FindingList findings={report.findings} />
          </>
        )}
      </HealthJobView>
    </>
  );
}

function Divergence({ partition: { name, divergence } }: { partition: ComparedPartition }): ReactNode {
  if (!divergence) return null;
  const title = `${name} at offset ${divergence.offset}`;
  return (
    <details className="health-card" aria-label={title} open>
      <summary className="row">
        <h2>{title}</h2>
      </summary>
      <ul>
        {divergence.batches.map((batch) => (
          <li key={batch.file}>
            <FileLink {...batch} />
            <p>{describeDivergentBatch(batch)}</p>
          </li>
        ))}
      </ul>
    </details>
  );
}
