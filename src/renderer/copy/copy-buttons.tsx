import './copy.css';
import { ArrowDownToLine, ArrowLeftRight, ArrowUpFromLine, CirclePause } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useSource } from '../api/source.ts';
import { DialogButton } from '../ui/dialog-button.tsx';
import { StatusText } from '../ui/status-text.tsx';
import { useConnections, useUnfinished } from './copy-calls.ts';
import { CopyDialog } from './copy-dialog.tsx';
import { UnfinishedDialog } from './unfinished-dialog.tsx';

/** Copies one topic away from the cluster that is shown. */
export function CopyTopicButton({ topic }: { topic: string }): ReactNode {
  const { connection } = useSource();
  if (!useConnections()?.length) return null;
  return (
    <DialogButton className="button quiet" dialog={(close) => <CopyDialog topic={topic} onClose={close} />}>
      {connection ? <ArrowDownToLine /> : <ArrowUpFromLine />} {connection ? 'Copy to local' : 'Copy out'}
    </DialogButton>
  );
}

/** For the list of topics: a new copy either way, and those that have not ended. */
export function CopyTopicsButtons(): ReactNode {
  const { folder } = useSource();
  const connections = useConnections();
  if (folder || !connections) return null;
  return (
    <span className="copy-buttons row">
      <UnfinishedButton />
      {connections.length > 0 && (
        <DialogButton className="button" dialog={(close) => <CopyDialog onClose={close} />}>
          <ArrowLeftRight /> Copy topics
        </DialogButton>
      )}
    </span>
  );
}

/** Its dialog outlasts it, to show the report of the last copy that was resumed. */
function UnfinishedButton(): ReactNode {
  const { copies, error } = useUnfinished();
  const [isOpen, setOpen] = useState(false);
  const stopped = copies.filter(({ isRunning }) => !isRunning).length;
  return (
    <>
      {stopped > 0 && (
        <button type="button" className="button" aria-haspopup="dialog" onClick={() => setOpen(true)}>
          <CirclePause /> {stopped} unfinished {stopped === 1 ? 'copy' : 'copies'}
        </button>
      )}
      {error && <StatusText>Could not read the unfinished copies: {error.message}</StatusText>}
      {isOpen && <UnfinishedDialog copies={copies} onClose={() => setOpen(false)} />}
    </>
  );
}
