import { TriangleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ClusterStatus } from '../../shared/api/cluster.ts';
import type { ErrorKind } from '../../shared/errors.ts';
import { useAction } from '../api/queries.ts';
import { Field } from '../ui/field.tsx';
import { Notice } from '../ui/notice.tsx';
import { StatusText } from '../ui/status-text.tsx';

const MAX_PORT = 65_535;
const TITLES: Partial<Record<ErrorKind, string>> = {
  'port-in-use': 'A port is already in use',
  'folder-in-use': 'The data folder is in use',
  'folder-unusable': 'The data folder cannot be used',
};

export function StartFailure({ status }: { status: Extract<ClusterStatus, { state: 'failed' }> }): ReactNode {
  const { error } = status;
  const [port, setPort] = useState(`${status.port}`);
  const start = useAction('cluster.start');
  const asksForPort = error.kind === 'port-in-use' || error.field === 'port';
  const isPort = /^\d+$/.test(port.trim()) && Number(port) <= MAX_PORT;
  const problem = isPort ? start.error?.message : `A port is a number from 0 to ${MAX_PORT}.`;

  const form = (
    <form
      className="start-form stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (!asksForPort) start.mutate({});
        else if (isPort) start.mutate({ port: Number(port) });
      }}
    >
      {asksForPort && (
        <Field
          label="First broker's port"
          hint="The other brokers take the ports after it; 0 picks free ones. Your choice is remembered."
          problem={problem}
        >
          {(control) => (
            <input
              {...control}
              inputMode="numeric"
              value={port}
              onChange={(event) => setPort(event.target.value)}
            />
          )}
        </Field>
      )}
      <button className="button solid" disabled={start.isPending}>
        {asksForPort ? 'Start the cluster' : 'Try again'}
      </button>
    </form>
  );
  return (
    <Notice
      icon={TriangleAlert}
      tone="danger"
      title={TITLES[error.kind] ?? 'The cluster is not running'}
      actions={form}
    >
      {error.message}
      <StatusText>Data folder: {status.dataFolder}</StatusText>
    </Notice>
  );
}
