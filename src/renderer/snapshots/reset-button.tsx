import { Eraser } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ClusterOverview } from '../../shared/api/cluster.ts';
import { countOf } from '../../shared/text.ts';
import { useAction } from '../api/queries.ts';
import { Checkbox } from '../ui/checkbox.tsx';
import { DialogButton } from '../ui/dialog-button.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';

export function ResetButton({ cluster }: { cluster: ClusterOverview }): ReactNode {
  return (
    <DialogButton className="button" dialog={(close) => <ResetDialog cluster={cluster} onClose={close} />}>
      <Eraser /> Reset cluster
    </DialogButton>
  );
}

function ResetDialog({ cluster, onClose }: { cluster: ClusterOverview; onClose: () => void }): ReactNode {
  const [keepTopics, setKeepTopics] = useState(false);
  const reset = useAction('cluster.reset', onClose);
  const topics = countOf(cluster.topics.filter(({ isInternal }) => !isInternal).length, 'topic');
  return (
    <FormDialog
      title="Reset the cluster?"
      submitLabel="Reset"
      isDestructive
      isBusy={reset.isPending}
      problem={reset.error?.message}
      onSubmit={() => reset.mutate({ keepTopics })}
      onClose={onClose}
    >
      <p>
        This deletes {keepTopics ? 'every record in ' : ''}
        <strong>{topics}</strong>
        {keepTopics ? '' : ' with all records'}, and{' '}
        <strong>{countOf(cluster.groupCount ?? 0, 'consumer group')}</strong>. It cannot be undone.
      </p>
      <Checkbox checked={keepTopics} onChange={setKeepTopics}>
        Keep the topics and their settings, empty and from offset 0
      </Checkbox>
      <p className="muted">
        Snapshots and broker settings stay. The brokers restart, and clients reconnect. A consumer that keeps
        running may get new records twice, or commit its old offset.
      </p>
    </FormDialog>
  );
}
