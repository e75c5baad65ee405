import { randomBytes } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { ApiOf, Arguments, Change } from '../../../shared/api/calls.ts';
import type { connectionCalls } from '../../../shared/api/connection-calls.ts';
import {
  type ConnectionSecrets,
  type KnownConnection,
  type SaveOutcome,
  SECRET_NAMES,
  type SecretName,
} from '../../../shared/api/connections.ts';
import { CordwoodError, messageOf } from '../../../shared/errors.ts';
import { MAX_CONNECTION_NAME_LENGTH, MAX_CONNECTIONS } from '../../../shared/limits.ts';
import { CONNECTION_ID_PREFIX, isConnection } from '../../../shared/source-path.ts';
import { readDecoding, saveDecoding } from '../records/decoding/saved-decoding.ts';
import { Records } from '../records/index.ts';
import type { RecordJobs } from '../records/record-jobs.ts';
import { enteredLogin } from './entered-login.ts';
import { remoteApi } from './remote-api.ts';
import { RemoteSource, type SourceServices } from './remote-source.ts';
import {
  readConnections,
  removeConnection,
  type SavedConnection,
  saveConnection,
  sealLogin,
} from './saved-connections.ts';

/** The Apache Kafka clusters that the user has connected to, now or at an earlier launch. */
export class Connections {
  private readonly sources = new Map<string, RemoteSource>();
  /** Those whose login is being tried. */
  private readonly candidates = new Set<RemoteSource>();
  private readonly records: Records;
  private readonly services: SourceServices;

  constructor(notify: (change: Change, id: string) => void, jobs: RecordJobs) {
    this.records = new Records(jobs);
    const callsOf: SourceServices['callsOf'] = (source) =>
      remoteApi(source, this.records, () => notify('metadata', source.saved.id));
    this.services = { notify, jobs, callsOf };
  }

  readonly api: ApiOf<typeof connectionCalls> = {
    'connections.save': (input) => this.save(input),
    'connections.describe': async ({ id }) => {
      const source = this.get(id);
      const keptSecrets = namesOf(await source.secrets());
      const { name, settings } = source.saved;
      return { name, settings, keptSecrets, missingSecrets: await source.missingSecrets() };
    },
    'connections.forget': ({ id }) => this.forget(id).then(() => null),
    'connections.supply': async ({ id, secrets }) => {
      const source = this.get(id);
      const { saved } = source;
      const absent = (await source.missingSecrets()).find((name) => !secrets[name]);
      if (absent) throw new CordwoodError('invalid', 'The connection needs this.', absent);
      await this.save({ id, name: saved.name, login: { settings: saved.settings, secrets } });
      return null;
    },
    'connections.setUnlocked': async ({ id, isUnlocked }) => {
      await this.get(id).setUnlocked(isUnlocked);
      return null;
    },
  };

  get(id: string): RemoteSource {
    const known = this.sources.get(id);
    if (known) return known;
    const saved = readConnections().find((connection) => connection.id === id);
    if (!saved) throw unknownError();
    const source = new RemoteSource(saved, undefined, this.services);
    this.sources.set(id, source);
    return source;
  }

  list(): KnownConnection[] {
    const unused = readConnections()
      .filter(({ id }) => !this.sources.has(id))
      .map(({ id, name, settings }) => ({ id, name, bootstrap: settings.bootstrap, isUnlocked: false }));
    const used = [...this.sources.values()].map(({ summary }) => summary);
    return [...unused, ...used].sort((one, other) => one.name.localeCompare(other.name));
  }

  async close(): Promise<void> {
    const sources = [...this.sources.values(), ...this.candidates];
    await Promise.all([...sources.map((source) => source.close()), this.records.close()]);
  }

  private async save(input: Arguments<'connections.save'>): Promise<SaveOutcome> {
    const former = input.id === undefined ? null : this.get(input.id);
    const known = await former?.secrets();
    this.requireCurrent(former);
    if (!former && this.list().length >= MAX_CONNECTIONS) {
      throw new CordwoodError('refused', `${MAX_CONNECTIONS} connections are saved. Forget one first.`);
    }
    const { login, notes } = enteredLogin(input.login);
    const { settings } = login;
    const id = input.id ?? CONNECTION_ID_PREFIX + randomBytes(6).toString('hex');
    const name = this.freeName(input.name.trim(), settings.bootstrap, id);
    // A secret that is known goes only where, and in the way that, it was given for.
    const same = former && isDeepStrictEqual(former.saved.settings, settings) ? former : null;
    const secrets = { ...(same && known), ...login.secrets };
    if (same && isDeepStrictEqual(secrets, known)) {
      same.saved = { ...same.saved, name };
      return { id, notes: [...notes, ...this.remember(same.saved)] };
    }
    if (settings.sasl && secrets.saslPassword === undefined) {
      const again = known?.saslPassword ? ' again, since the settings have changed' : '';
      throw new CordwoodError('invalid', `Give the password${again}.`, 'saslPassword');
    }

    const source = new RemoteSource(
      { id, name, settings, secretNames: namesOf(secrets) },
      Promise.resolve(secrets),
      this.services,
    );
    const hasSecrets = source.saved.secretNames.length > 0;
    await this.asCandidate(source, async () => {
      if (!input.isUnchecked) await source.control.check();
      if (hasSecrets) source.saved.sealedLogin = await sealLogin({ settings, secrets });
      this.requireCurrent(former);
    });
    if (hasSecrets && !source.saved.sealedLogin) {
      notes.push('There is no keychain here, so its secrets are kept only until Cordwood quits.');
      // What the desktop app has sealed must outlive a save from a browser.
      source.saved.sealedLogin = same?.saved.sealedLogin;
    }
    this.sources.set(id, source);
    notes.push(...this.remember(source.saved));
    await former?.close();
    return { id, notes };
  }

  /** Its thread goes on to serve the source, unless `prepare` fails. */
  private async asCandidate(source: RemoteSource, prepare: () => Promise<void>): Promise<void> {
    this.candidates.add(source);
    try {
      await prepare();
    } catch (error) {
      await source.close();
      throw error;
    } finally {
      this.candidates.delete(source);
    }
  }

  /** A broker or the keychain may have kept the edit waiting for long. */
  private requireCurrent(former: RemoteSource | null): void {
    if (former && this.sources.get(former.saved.id) !== former) {
      throw new CordwoodError('refused', 'The connection was edited or forgotten meanwhile.');
    }
  }

  /** The name is what tells staging from production, so no two share one. */
  private freeName(typed: string, bootstrap: string, id: string): string {
    const taken = new Set(this.list().flatMap((other) => (other.id === id ? [] : [other.name])));
    if (taken.has(typed)) throw new CordwoodError('invalid', 'Another connection has that name.', 'name');
    if (typed) return typed;
    const [first = ''] = bootstrap
      .slice(0, MAX_CONNECTION_NAME_LENGTH - ` (${MAX_CONNECTIONS})`.length)
      .split(',');
    let name = first;
    for (let count = 2; taken.has(name); count++) name = `${first} (${count})`;
    return name;
  }

  /** Returns why it will not be remembered, if so. */
  private remember(saved: SavedConnection): string[] {
    this.services.notify('status', saved.id);
    try {
      saveConnection(saved);
      return [];
    } catch (error) {
      return [`This holds until Cordwood quits, but is not remembered: ${messageOf(error)}`];
    }
  }

  private async forget(id: string): Promise<void> {
    if (!isConnection(id)) throw unknownError();
    removeConnection(id);
    // Its schema registry's password goes too.
    const { registry, topics } = readDecoding(id);
    if (registry || topics.length > 0) saveDecoding({ path: id, registry: null, topics: [] });
    const source = this.sources.get(id);
    this.sources.delete(id);
    await source?.close();
    this.services.notify('status', id);
  }
}

function namesOf(secrets: ConnectionSecrets): SecretName[] {
  return SECRET_NAMES.filter((name) => secrets[name] !== undefined);
}

function unknownError(): CordwoodError {
  return new CordwoodError('not-found', 'This connection is not known. Make it again.');
}
