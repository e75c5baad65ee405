import { LifeBuoy } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import type { RescuedPartition, RescueReport } from '../../shared/api/health.ts';
import type { FolderOverview } from '../../shared/api/sources.ts';
import { describeLoss, describeRescue, describeRescued, isEventful } from '../../shared/health-text.ts';
import { capitalised } from '../../shared/text.ts';
import { useAction } from '../api/queries.ts';
import { useOpenPath } from '../open/use-open-path.ts';
import { formatCount } from '../text/numbers.ts';
import { ActionFailure } from '../ui/action-failure.tsx';
import { Caution } from '../ui/caution.tsx';
import { Field, fieldOf } from '../ui/field.tsx';
import { Notice } from '../ui/notice.tsx';
import { FileLink } from './finding-list.tsx';
import { HealthJobView, useJob } from './job.tsx';

export function RescueTab({ folder: { path, scope } }: { folder: FolderOverview }): ReactNode {
  const query = useJob('health.rescued');
  // Its button is not disabled meanwhile, which would take the focus from it.
  const isRunning = query.data?.state === 'running';
  const check = useJob('health.verification').data;
  const rescue = useAction('health.rescue');
  const hasSeveral = scope === 'log-directory' || scope === 'parent';
  const errors =
    check?.state === 'done' ? check.report.findings.filter(({ severity }) => severity === 'error') : [];
  const damaged = [...new Set(errors.flatMap(({ file }) => /^(.+)\/\d{20}\.log$/.exec(file)?.[1] ?? []))];
  const [chosen, setChosen] = useState<string | null>(null);
  const folder = hasSeveral ? (chosen ?? (damaged.length === 1 ? damaged[0] : '') ?? '') : '';
  // Beside a partition or a file would be inside its log directory.
  const [out, setOut] = useState(hasSeveral ? `${path}-rescued` : '~/cordwood-rescued');
  const suggestions = useId();
  const isFolderAtFault = fieldOf(rescue.error) === 'folder';
  return (
    <>
      <form
        className="health-form row"
        onSubmit={(event) => {
          event.preventDefault();
          if (isRunning) return;
          rescue.mutate({ out: out.trim(), ...(folder !== '' && { folder }) });
        }}
      >
        {hasSeveral && (
          <Field
            label="Partition folder"
            hint="Its path within the opened folder, or empty to rescue everything."
            problem={isFolderAtFault ? rescue.error?.message : null}
          >
            {(control) => (
              <input
                {...control}
                list={suggestions}
                value={folder}
                onChange={({ target }) => setChosen(target.value)}
              />
            )}
          </Field>
        )}
        <datalist id={suggestions}>
          {damaged.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
        <Field
          label="New folder"
          hint="A path that does not exist yet, or an empty folder."
          problem={isFolderAtFault ? null : rescue.error?.message}
        >
          {(control) => <input {...control} value={out} onChange={({ target }) => setOut(target.value)} />}
        </Field>
        <button className="button solid" data-tone="accent" aria-busy={isRunning}>
          Rescue
        </button>
      </form>
      <HealthJobView
        task="rescue"
        query={query}
        invitation={
          <Notice icon={LifeBuoy} title="Copy every readable batch to a new folder">
            Records keep their offsets, and these files stay as they are. If another replica is healthy,
            resync from that instead: it loses nothing.
          </Notice>
        }
      >
        {(report) => <Report report={report} />}
      </HealthJobView>
    </>
  );
}

function Report({ report }: { report: RescueReport }): ReactNode {
  const open = useOpenPath();
  return (
    <>
      <div className="row">
        <p role="status">
          <strong>{describeRescue(report)}</strong>
        </p>
        <button type="button" className="button push" onClick={() => open.mutate({ path: report.out })}>
          Open it
        </button>
      </div>
      {report.partitions.filter(isEventful).map((partition) => (
        <Partition key={partition.folder} partition={partition} />
      ))}
      {report.skipped.length > 0 && (
        <details className="health-card" open>
          <summary className="row">
            <h2>Left out</h2>
          </summary>
          <ul>
            {report.skipped.map(({ file, reason }) => (
              <li key={file}>
                <code>{file}</code>
                <p>{reason}</p>
              </li>
            ))}
          </ul>
        </details>
      )}
      <ActionFailure action={open} what="open it" />
    </>
  );
}

function Partition({ partition }: { partition: RescuedPartition }): ReactNode {
  const { folder, losses, repairs, transactions, cautions, unlisted } = partition;
  return (
    <details className="health-card" aria-label={folder} open={losses.length > 0}>
      <summary className="row">
        <h2>{folder}</h2>
        <span className="truncate">{capitalised(describeRescued(partition))}.</span>
      </summary>
      <ul>
        {losses.map((loss, at) => (
          <li key={at}>
            <FileLink {...loss} />
            <p>
              Lost {describeLoss(loss)}. {loss.reason}
            </p>
          </li>
        ))}
        {repairs.map((repair) => (
          <li key={repair}>{repair}</li>
        ))}
        {transactions.map(({ producerId, firstOffset, message }) => (
          <li key={firstOffset}>
            <strong>
              Transaction of producer {String(producerId)} from offset {String(firstOffset)}
            </strong>
            <p>{message}</p>
          </li>
        ))}
        {unlisted > 0 && <li className="muted">And {formatCount(unlisted)} more, not listed.</li>}
        {cautions.map((caution) => (
          <li key={caution}>
            <Caution>{caution}</Caution>
          </li>
        ))}
      </ul>
    </details>
  );
}
