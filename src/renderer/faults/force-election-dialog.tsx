import type { ReactNode } from 'react';
import type { PartitionSummary } from '../../shared/api/cluster.ts';
import { countOf } from '../../shared/text.ts';
import { useAction } from '../api/queries.ts';
import { formatSpan } from '../text/numbers.ts';
import { Caution } from '../ui/caution.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';

export function ForceElectionDialog({
  summary,
  onClose,
}: {
  summary: PartitionSummary;
  onClose: () => void;
}): ReactNode {
  const { topic, partition, leader, replicas } = summary;
  const elect = useAction('partitions.forceElection', onClose);
  const [longest] = replicas
    .flatMap(({ broker, online, lag, logEndOffset }) =>
      online && lag !== null && logEndOffset !== null ? [{ broker, lag, logEndOffset }] : [],
    )
    .toSorted((a, b) => Number(a.lag - b.lag));
  const awaited = replicas.filter(({ inSync }) => inSync).map(({ broker }) => broker);
  const heir = leader === null ? longest : undefined;
  return (
    <FormDialog
      title={`Force an election for ${topic}-${partition}?`}
      submitLabel={heir ? 'Force the election' : null}
      isDestructive
      isBusy={elect.isPending}
      problem={elect.error?.message}
      onSubmit={() => elect.mutate({ topic, partition })}
      onClose={onClose}
    >
      {heir ? (
        <>
          <p>
            No replica that is in sync is up. Of those that are up, the one with the latest epoch and the
            longest log takes over. The longest, on broker {heir.broker}, ends at offset{' '}
            {`${heir.logEndOffset}`}.
          </p>
          <Caution tone="danger">
            {heir.lag > 0n ? (
              <>
                At least <strong>{countOf(heir.lag, 'record')}</strong> will be lost, acknowledged or not (
                {heir.lag === 1n ? 'offset' : 'offsets'}{' '}
                {formatSpan(heir.logEndOffset, heir.logEndOffset + heir.lag - 1n)}).
              </>
            ) : (
              'No other log is longer, but any record that differs from this one’s will be lost.'
            )}{' '}
            The other replicas truncate to match when they return. It cannot be undone.
          </Caution>
          {awaited.length > 0 && (
            <p className="muted">To lose nothing, start broker {awaited.join(' or ')} instead.</p>
          )}
        </>
      ) : (
        <p>{leader === null ? 'No broker that holds it is up.' : `Broker ${leader} leads it now.`}</p>
      )}
    </FormDialog>
  );
}
