import '../open/open.css';
import { Cloud, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { SaveOutcome } from '../../shared/api/connections.ts';
import { useCall } from '../api/queries.ts';
import { hrefOf } from '../navigation/place.ts';
import { go } from '../navigation/router.ts';
import { FormDialog } from '../ui/form-dialog.tsx';
import { Loaded, Notice } from '../ui/notice.tsx';
import { ConnectionDialog } from './connection-dialog.tsx';
import { ConnectionList } from './connection-list.tsx';

/** In an address, in place of the id of the connection that is being edited. */
const NEW = 'new';

export function ConnectionsScreen({ connection }: { connection?: string }): ReactNode {
  const list = useCall('sources.list', {}, { isFresh: true });
  const isEdit = connection !== undefined && connection !== NEW;
  const detail = useCall('connections.describe', isEdit ? { id: connection } : null, { isFresh: true });
  const [saved, setSaved] = useState<SaveOutcome | null>(null);

  const close = (): void => go({ screen: 'connections' }, { replace: true });
  const open = (source: string): void => go({ screen: 'brokers' }, { source });
  function onSaved(outcome: SaveOutcome): void {
    if (outcome.notes.length === 0) return go({ screen: 'brokers' }, { source: outcome.id, replace: true });
    setSaved(outcome);
    close();
    void list.refetch();
  }
  const edited = isEdit && detail.data ? { ...detail.data, id: connection } : null;

  return (
    <div className="screen fill">
      <div className="screen-title row">
        <h1>Kafka clusters</h1>
        <a className="button solid push" href={hrefOf({ screen: 'connections', connection: NEW })}>
          <Plus /> New connection
        </a>
      </div>
      <p className="muted">
        A connection is read-only until you unlock it. Browsing never joins a group, commits an offset or
        creates a topic.
      </p>
      <Loaded query={list} what="the connections">
        {({ connections }) =>
          connections.length > 0 ? (
            <ConnectionList connections={connections} onForgotten={() => void list.refetch()} />
          ) : (
            <Notice icon={Cloud} title="No connections yet">
              Make one from a bootstrap address, or from a client.properties.
            </Notice>
          )
        }
      </Loaded>
      {(connection === NEW || edited) && (
        <ConnectionDialog key={connection} edited={edited} onSaved={onSaved} onClose={close} />
      )}
      {saved && connection === undefined && (
        <FormDialog
          title="The connection is saved"
          submitLabel="Open it"
          closeLabel="Close"
          isBusy={false}
          onSubmit={() => open(saved.id)}
          onClose={() => setSaved(null)}
        >
          {saved.notes.map((note) => (
            <p key={note}>{note}</p>
          ))}
        </FormDialog>
      )}
    </div>
  );
}
