import type { ReactNode } from 'react';
import { type ConnectionSettings, SASL_MECHANISMS, type SecretName } from '../../shared/api/connections.ts';
import { Caution } from '../ui/caution.tsx';
import { Checkbox } from '../ui/checkbox.tsx';
import { Field } from '../ui/field.tsx';
import { FileField } from '../ui/file-field.tsx';
import { optionsOf, SelectField } from '../ui/select-field.tsx';
import { isPkcs12, type LoginForm, NO_STORE, PROTOCOLS, secretsOf } from './login-form.ts';
import { SecretField } from './secret-field.tsx';

interface Props {
  form: LoginForm;
  /** What the form amounts to. */
  settings: ConnectionSettings;
  onChange: (form: LoginForm) => void;
  placeholderOf: (name: SecretName) => string | undefined;
  problemAt: (field: string) => string | undefined;
}

/** The names that `problemAt` is asked for. */
export function shownFields(settings: ConnectionSettings): string[] {
  const { tls, sasl } = settings;
  return [
    ...secretsOf(settings),
    'tls',
    'sasl',
    ...(sasl ? ['mechanism', 'username'] : []),
    ...(tls ? ['trustStore', 'keyStore'] : []),
    ...(tls?.keyStore && !isPkcs12(tls.keyStore) ? ['keyPath'] : []),
  ];
}

export function LoginFields({ form, settings, onChange, placeholderOf, problemAt }: Props): ReactNode {
  const shown = shownFields(settings);
  const set = (change: Partial<LoginForm>): void => onChange({ ...form, ...change });

  const secret = (name: SecretName): ReactNode =>
    shown.includes(name) && (
      <SecretField
        name={name}
        value={form.secrets[name]}
        placeholder={placeholderOf(name)}
        problem={problemAt(name)}
        onChange={(value) => set({ secrets: { ...form.secrets, [name]: value } })}
      />
    );

  function store(name: 'trustStore' | 'keyStore', label: string, hint: string): ReactNode {
    const value = form[name];
    const field = { label, problem: problemAt(name) };
    if ('path' in value) {
      return (
        <FileField
          {...field}
          use="read"
          hint={hint}
          {...value}
          onChange={(path) => set({ [name]: { path } })}
        />
      );
    }
    return (
      <Field {...field}>
        {(control) => (
          <div className="row">
            <input {...control} readOnly value="PEM text from the properties" />
            <button type="button" className="button" onClick={() => set({ [name]: NO_STORE })}>
              Remove
            </button>
          </div>
        )}
      </Field>
    );
  }

  return (
    <>
      <div className="field-pair">
        <SelectField
          label="Security"
          problem={problemAt('tls') ?? problemAt('sasl')}
          value={form.protocol}
          options={optionsOf(PROTOCOLS)}
          onChange={(protocol) => set({ protocol })}
        />
        {settings.sasl && (
          <SelectField
            label="Mechanism"
            problem={problemAt('mechanism')}
            value={form.mechanism}
            options={SASL_MECHANISMS.map((mechanism) => [mechanism, mechanism])}
            onChange={(mechanism) => set({ mechanism })}
          />
        )}
      </div>
      {settings.sasl?.mechanism === 'PLAIN' && !settings.tls && (
        <Caution>PLAIN without TLS sends the password as text that anyone on the network can read.</Caution>
      )}
      {settings.sasl && (
        <div className="field-pair">
          <Field label="User name" problem={problemAt('username')}>
            {(control) => (
              <input
                {...control}
                value={form.username}
                onChange={({ target }) => set({ username: target.value })}
              />
            )}
          </Field>
          {secret('saslPassword')}
        </div>
      )}
      {settings.tls && (
        <>
          <div className="field-pair">
            {store(
              'trustStore',
              'Certificate authority',
              'A PEM or PKCS12 file. Empty trusts the public ones.',
            )}
            {secret('trustStorePassword')}
          </div>
          <div className="field-pair">
            {store('keyStore', 'Client certificate', 'A PEM or PKCS12 file, if the brokers ask for one.')}
            {secret('keyStorePassword')}
          </div>
          {settings.tls.keyStore && (
            <div className="field-pair">
              {shown.includes('keyPath') && (
                <FileField
                  label="Private key file"
                  use="read"
                  hint="Unless the key comes with the certificate."
                  problem={problemAt('keyPath')}
                  path={form.keyPath}
                  onChange={(keyPath) => set({ keyPath })}
                />
              )}
              {secret('keyPassword')}
            </div>
          )}
          {secret('key')}
          <Checkbox
            checked={form.verifiesHostname}
            onChange={(verifiesHostname) => set({ verifiesHostname })}
          >
            Check that each broker's certificate names its host
          </Checkbox>
        </>
      )}
    </>
  );
}
