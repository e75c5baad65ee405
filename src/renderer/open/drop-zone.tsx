import './open.css';
import { FolderOpen } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { BRIDGE_NAME } from '../../shared/bridge.ts';
import { go } from '../navigation/router.ts';
import { ActionFailure } from '../ui/action-failure.tsx';
import { Loading, Notice } from '../ui/notice.tsx';
import { useOpenPath } from './use-open-path.ts';

function carriesFiles({ dataTransfer }: DragEvent): boolean {
  return dataTransfer?.types.includes('Files') ?? false;
}

/** Opens what is dropped anywhere on the window. Left alone, a drop would replace the page with the file. */
export function DropZone(): ReactNode {
  const bridge = window[BRIDGE_NAME];
  const [isOver, setOver] = useState(false);
  const open = useOpenPath();
  const { mutate } = open;

  useEffect(() => {
    const listening = new AbortController();
    const on = (type: 'dragover' | 'dragleave' | 'drop', act: (event: DragEvent) => void): void => {
      const listener = (event: DragEvent): void => {
        if (!carriesFiles(event)) return;
        event.preventDefault();
        act(event);
      };
      addEventListener(type, listener, listening);
    };
    on('dragover', () => setOver(true));
    on('dragleave', ({ relatedTarget }) => setOver(relatedTarget !== null));
    on('drop', ({ dataTransfer }) => {
      setOver(false);
      const file = dataTransfer?.files[0];
      const path = file && bridge?.pathOf(file);
      if (path) mutate({ path });
      else go({ screen: 'open' }, { source: null });
    });
    return () => listening.abort();
  }, [bridge, mutate]);

  return (
    <>
      {isOver && (
        <div className="drop-zone fill">
          <Notice icon={FolderOpen} tone="accent" title={bridge ? 'Drop to open' : 'Type its path instead'}>
            {bridge ? 'It is only read.' : 'A browser does not tell a page where a dropped file lies.'}
          </Notice>
        </div>
      )}
      {open.isPending && (
        <div className="drop-zone fill">
          <Loading>Listing {open.variables.path}…</Loading>
        </div>
      )}
      <ActionFailure action={open} what="open it" />
    </>
  );
}
