import './connections.css';
import { KeyRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ConnectionDetail, ConnectionSecrets } from '../../shared/api/connections.ts';
import { useCall } from '../api/queries.ts';
import { hrefOf } from '../navigation/place.ts';
import { fieldOf } from '../ui/field.tsx';
import { Loading } from '../ui/notice.tsx';
import { SecretField } from './secret-field.tsx';
import { useSecretAction } from './use-secret-action.ts';

export function SecretsPrompt({ id }: { id: string }): ReactNode {
  const { data } = useCall('connections.describe', { id }, { isFresh: true });
  return data?.missingSecrets.length ? <SecretsForm id={id} detail={data} /> : <Loading />;
}

function SecretsForm({ id, detail }: { id: string; detail: ConnectionDetail }): ReactNode {
  const { name, settings, missingSecrets: names } = detail;
  const [secrets, setSecrets] = useState<ConnectionSecrets>({});
  const supply = useSecretAction('connections.supply');
  const blamed = names.find((secret) => secret === fieldOf(supply.error));
  return (
    <div className="notice">
      <KeyRound data-tone="accent" />
      <h1>Log in to {name}</h1>
      <p>
        No keychain here has kept its secrets, so they are asked for once at each launch. They go only to the
        cluster at <code>{settings.bootstrap}</code>.
      </p>
      <form
        className="secrets-form stack"
        onSubmit={(event) => {
          event.preventDefault();
          if (!supply.isPending) supply.mutate({ id, secrets });
        }}
      >
        {names.map((secret) => (
          <SecretField
            key={secret}
            name={secret}
            value={secrets[secret]}
            problem={secret === blamed ? supply.error?.message : undefined}
            onChange={(value) => setSecrets({ ...secrets, [secret]: value })}
          />
        ))}
        {supply.error && !blamed && (
          <p className="field-note" role="alert">
            {supply.error.message}
          </p>
        )}
        <div className="row">
          <a className="link" href={hrefOf({ screen: 'connections', connection: id }, null)}>
            Edit the connection
          </a>
          <button className="button solid push" aria-busy={supply.isPending}>
            {supply.isPending ? 'Logging in…' : 'Log in'}
          </button>
        </div>
      </form>
    </div>
  );
}
