import type { Api, CallName, Change } from '../../../shared/api/calls.ts';
import {
  type ConnectionSecrets,
  type KnownConnection,
  type Login,
  MISSING_SECRETS,
  type SecretName,
} from '../../../shared/api/connections.ts';
import { CordwoodError } from '../../../shared/errors.ts';
import type { Remote } from '../../../shared/rpc.ts';
import type { RemoteControl } from '../../remote/control.ts';
import type { RecordJobs } from '../records/record-jobs.ts';
import { CALL_EFFECTS } from './call-effects.ts';
import { RemoteThread } from './remote-thread.ts';
import { type SavedConnection, unsealSecrets } from './saved-connections.ts';

export interface SourceServices {
  notify(change: Change, id: string): void;
  jobs: RecordJobs;
  /** Every call that the source answers once it is unlocked. */
  callsOf(source: RemoteSource): Partial<Api>;
}

type Handler = (input: never) => Promise<unknown>;

/** One connection under one login, and its lock. An edit of the login makes another, which starts locked. */
export class RemoteSource {
  private readonly thread = new RemoteThread(
    () => this.login(),
    () => void this.setUnlocked(false),
  );
  private readonly writingJobs = new Set<string>();
  private isUnlocked = false;
  private allCalls: Partial<Api> | undefined;

  /** Without `given`, the secrets are unsealed when they are first needed. */
  constructor(
    public saved: SavedConnection,
    private given: Promise<ConnectionSecrets> | undefined,
    private readonly services: SourceServices,
  ) {}

  get summary(): KnownConnection {
    const { id, name, settings } = this.saved;
    return { id, name, bootstrap: settings.bootstrap, isUnlocked: this.isUnlocked };
  }

  secrets(): Promise<ConnectionSecrets> {
    return (this.given ??= unsealSecrets(this.saved));
  }

  async missingSecrets(): Promise<SecretName[]> {
    const secrets = await this.secrets();
    return this.saved.secretNames.filter((name) => secrets[name] === undefined);
  }

  get control(): Remote<RemoteControl> {
    return this.thread.control;
  }

  /** The calls that it answers as it stands. */
  get api(): Partial<Api> {
    const entries = Object.entries(this.calls).flatMap(([name, handler]: [string, Handler]) => {
      const effect = CALL_EFFECTS[name as CallName];
      if (effect === undefined || (effect !== 'reads' && !this.isUnlocked)) return [];
      const adopting: Handler = async (input) => this.adopt((await handler(input)) as string);
      return [[name, effect === 'starts-writing' ? adopting : handler] as const];
    });
    return Object.fromEntries(entries);
  }

  /** Why `api` lacks the call. */
  refusalOf(name: CallName): CordwoodError {
    if (name in this.calls && name in CALL_EFFECTS) return this.lockedError();
    return new CordwoodError(
      'refused',
      `A remote cluster does not answer ${name}, which needs local files or local control.`,
    );
  }

  requireUnlocked(): void {
    if (!this.isUnlocked) throw this.lockedError();
  }

  /** Has locking cancel a job that writes to this cluster, even a lock that came while the job was starting. */
  async adopt(job: string): Promise<string> {
    this.writingJobs.add(job);
    if (!this.isUnlocked) await this.cancelWritingJobs();
    return job;
  }

  async setUnlocked(isUnlocked: boolean): Promise<void> {
    this.isUnlocked = isUnlocked;
    this.services.notify('status', this.saved.id);
    await Promise.all([isUnlocked || this.cancelWritingJobs(), this.thread.setUnlocked(isUnlocked)]);
  }

  async close(): Promise<void> {
    this.isUnlocked = false;
    await this.cancelWritingJobs();
    await this.thread.close();
  }

  private get calls(): Partial<Api> {
    return (this.allCalls ??= this.services.callsOf(this));
  }

  private async login(): Promise<Login> {
    if ((await this.missingSecrets()).length > 0) {
      throw new CordwoodError(
        'unreachable',
        `${this.saved.name} needs its password again. Open the connection to give it.`,
        MISSING_SECRETS,
      );
    }
    return { settings: this.saved.settings, secrets: await this.secrets() };
  }

  private lockedError(): CordwoodError {
    return new CordwoodError('refused', `${this.saved.name} is read-only. Unlock it to change anything.`);
  }

  private async cancelWritingJobs(): Promise<void> {
    const cancel = this.services.jobs.api['jobs.cancel'];
    await Promise.all(
      [...this.writingJobs].map((id) => cancel({ id }).finally(() => this.writingJobs.delete(id))),
    );
  }
}
