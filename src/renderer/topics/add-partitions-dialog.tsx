import { type ReactNode, useState } from 'react';
import type { ClusterOverview, TopicSummary } from '../../shared/api/cluster.ts';
import { countOf } from '../../shared/text.ts';
import { useAction } from '../api/queries.ts';
import { useSource } from '../api/source.ts';
import { go } from '../navigation/router.ts';
import { Caution } from '../ui/caution.tsx';
import { Field } from '../ui/field.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';
import { RemoteCaution } from '../ui/remote-caution.tsx';
import { parseCount, partitionCountProblem } from './amounts.ts';
import { PlacementPreview } from './placement-preview.tsx';

interface Props {
  cluster: ClusterOverview;
  topic: TopicSummary;
  onClose: () => void;
}

export function AddPartitionsDialog({ cluster, topic, onClose }: Props): ReactNode {
  const { connection } = useSource();
  const current = topic.partitionCount;
  const [text, setText] = useState(`${current + 1}`);
  const add = useAction('topics.addPartitions', () => {
    onClose();
    go({ screen: 'partitions', topic: topic.name });
  });
  const total = parseCount(text) ?? 0;
  const problem = add.isPending
    ? null
    : partitionCountProblem(total, current, connection ? null : cluster.topics);

  return (
    <FormDialog
      title={`Add partitions to ${topic.name}`}
      submitLabel="Add partitions"
      isBusy={add.isPending}
      onSubmit={() => {
        if (!problem) add.mutate({ topic: topic.name, partitions: total });
      }}
      onClose={onClose}
    >
      <RemoteCaution />
      <Field
        label="New total"
        hint={`It has ${countOf(current, 'partition')} now.`}
        problem={problem ?? add.error?.message}
      >
        {(control) => (
          <input
            {...control}
            inputMode="numeric"
            value={text}
            onChange={(event) => {
              setText(event.target.value);
              if (add.isError) add.reset();
            }}
          />
        )}
      </Field>
      {!connection && (
        <PlacementPreview
          brokers={cluster.brokers}
          replicationFactor={topic.replicationFactor}
          first={current}
          end={problem ? current : total}
        />
      )}
      <Caution>
        Keys will map differently. Producers hash a key over the number of partitions, so its new records may
        go to another partition than its old ones, which stay where they are.
      </Caution>
    </FormDialog>
  );
}
