import { type ReactNode, useState } from 'react';
import type { BrokerSummary, PartitionSummary } from '../../shared/api/cluster.ts';
import { useAction } from '../api/queries.ts';
import { replicaOn, replicaRole } from '../replicas/replica-role.ts';
import { FormDialog } from '../ui/form-dialog.tsx';
import { SelectField } from '../ui/select-field.tsx';
import { FewerReplicasCaution, StallCautions } from './cautions.tsx';
import { MovePreview } from './move-preview.tsx';
import { destinationOf, destinationWith, planMove, requestFor } from './plan.ts';

interface Props {
  brokers: BrokerSummary[];
  summary: PartitionSummary;
  /** The broker whose empty cell was pressed. */
  target?: number;
  onClose: () => void;
}

export function MoveDialog({ brokers, summary, target, onClose }: Props): ReactNode {
  const [chosen, setChosen] = useState(() =>
    target === undefined ? destinationOf(summary) : destinationWith(summary, target),
  );
  // A broker that has been removed since has no box left to untick.
  const to = chosen.filter((id) => brokers.some((broker) => broker.id === id));
  const move = useAction('partitions.move', onClose);
  const moves = [planMove(summary, to)];
  const isChange = to.length > 0 && to.join() !== destinationOf(summary).join();

  function choose(ids: number[]): void {
    setChosen(ids);
    if (move.isError) move.reset();
  }

  return (
    <FormDialog
      title={`Move ${summary.topic}-${summary.partition}`}
      submitLabel={isChange || move.isPending ? 'Move' : null}
      isBusy={move.isPending}
      problem={to.length === 0 ? 'A partition needs a replica.' : move.error?.message}
      outcome={!isChange && 'Tick other brokers, or pick another preferred leader.'}
      onSubmit={() => move.mutate(requestFor(moves))}
      onClose={onClose}
    >
      <p className="muted">
        New replicas copy the log while traffic flows. The old ones are deleted once the new are in sync.
      </p>
      <div className="broker-choices" role="group" aria-label="Brokers that hold a replica">
        {brokers.map(({ id }) => {
          const replica = replicaOn(summary, id);
          return (
            <label key={id} className="button">
              <input
                type="checkbox"
                checked={to.includes(id)}
                onChange={({ target: box }) =>
                  choose(box.checked ? [...to, id] : to.filter((other) => other !== id))
                }
              />
              Broker {id}
              {replica && <small className="muted truncate push">{replicaRole(summary, replica)}</small>}
            </label>
          );
        })}
      </div>
      {to.length > 0 && (
        <>
          <SelectField
            label="Preferred leader"
            hint="“Restore preferred leaders” hands the partition to it."
            value={to[0]}
            options={to.toSorted((a, b) => a - b).map((id) => [id, `Broker ${id}`])}
            onChange={(leader) => choose(to.toSorted((a, b) => Number(b === leader) - Number(a === leader)))}
          />
          <MovePreview moves={moves} />
          <FewerReplicasCaution moves={moves} />
          <StallCautions brokers={brokers} moves={moves} />
        </>
      )}
    </FormDialog>
  );
}
