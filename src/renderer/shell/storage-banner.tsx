import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { StorageTrouble } from '../../shared/api/cluster.ts';
import { useAction } from '../api/queries.ts';
import { DialogButton } from '../ui/dialog-button.tsx';
import { FormDialog } from '../ui/form-dialog.tsx';
import './storage-banner.css';

/** Above every screen of the local cluster, for as long as its disk refuses writes. */
export function StorageBanner({ trouble }: { trouble: StorageTrouble | undefined }): ReactNode {
  if (!trouble) return null;
  return (
    <div className="caution storage-banner" data-tone="danger">
      <TriangleAlert />
      <p role="alert">
        <strong>{trouble.problem}</strong> {trouble.advice}
      </p>
      {trouble.canStartAfresh && (
        <DialogButton
          className="button"
          dialog={(close) => <StartAfresh trouble={trouble} onClose={close} />}
        >
          Start afresh
        </DialogButton>
      )}
    </div>
  );
}

function StartAfresh({ trouble, onClose }: { trouble: StorageTrouble; onClose: () => void }): ReactNode {
  const start = useAction('cluster.startAfresh', onClose);
  return (
    <FormDialog
      title="Start afresh without the folder?"
      submitLabel="Start afresh"
      isDestructive
      isBusy={start.isPending}
      problem={start.error?.message}
      onSubmit={() => start.mutate({ folder: trouble.folder })}
      onClose={onClose}
    >
      <p>
        Cordwood stops waiting for {trouble.folder}, and for any other folder that the same broker lacks, and
        goes on with what is there now. Whatever only the old ones held is given up, and clients reconnect.
      </p>
    </FormDialog>
  );
}
