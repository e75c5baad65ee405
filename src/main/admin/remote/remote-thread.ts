import type { Login } from '../../../shared/api/connections.ts';
import { CordwoodError } from '../../../shared/errors.ts';
import type { Remote } from '../../../shared/rpc.ts';
import type { RemoteControl } from '../../remote/control.ts';
import type { RemoteWorker } from '../../remote/worker.ts';
import { standardErrorLogger } from '../../system/logger.ts';
import { startWorker, type WorkerHandle } from '../../system/worker.ts';

/** The window polls the source that it shows, so this long a silence means that the user has left it. */
const IDLE_MS = 120_000;

interface Running {
  worker: WorkerHandle<RemoteWorker>;
  started: Promise<unknown>;
}

/**
 * A connection's thread and its sockets: started on first use, and again after it has idled or died.
 *
 * Only the thread knows which cluster was unlocked, and another may answer at the same address later. So it is
 * not ended for idleness while it is unlocked, and the one that follows a dead one is locked.
 */
export class RemoteThread {
  private running: Running | null = null;
  private isUnlocked = false;
  private isClosed = false;
  private pendingCalls = 0;
  private idleTimer: NodeJS.Timeout | undefined;

  /** `login` rejects while a secret is missing. `onUnlockLost` is told when a thread has died while unlocked. */
  constructor(
    private readonly login: () => Promise<Login>,
    private readonly onUnlockLost: () => void = () => {},
  ) {}

  /** It outlives any one thread, so it may be held on to. */
  readonly control = new Proxy({} as Remote<RemoteControl>, {
    get: (_target, name: keyof RemoteControl | 'then') =>
      name === 'then' ? undefined : (...given: unknown[]) => this.ask(name, given),
  });

  async setUnlocked(isUnlocked: boolean): Promise<void> {
    this.isUnlocked = isUnlocked;
    if (this.running) await this.control.setUnlocked(isUnlocked);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.end();
  }

  private async ask(name: keyof RemoteControl, given: unknown[]): Promise<unknown> {
    const login = await this.login();
    if (this.isClosed) throw closedError();
    const { worker, started } = (this.running ??= this.start(login));
    clearTimeout(this.idleTimer);
    this.pendingCalls++;
    try {
      await started;
      return await (worker.remote[name] as (...given: unknown[]) => Promise<unknown>)(...given);
    } catch (error) {
      throw this.isClosed ? closedError() : error;
    } finally {
      if (--this.pendingCalls === 0 && !this.isUnlocked) {
        this.idleTimer = setTimeout(() => void this.end(), IDLE_MS).unref();
      }
    }
  }

  private start(login: Login): Running {
    const worker = startWorker<RemoteWorker>('remote-worker', {}, (error) => {
      standardErrorLogger('error', error.message);
      this.running = null;
      if (!this.isUnlocked) return;
      this.isUnlocked = false;
      this.onUnlockLost();
    });
    const started = worker.remote.start(login).then(() => worker.remote.setUnlocked(this.isUnlocked));
    return { worker, started };
  }

  private async end(): Promise<void> {
    const { running } = this;
    this.running = null;
    clearTimeout(this.idleTimer);
    await running?.worker.terminate();
  }
}

function closedError(): CordwoodError {
  return new CordwoodError('not-running', 'The connection was edited, forgotten or closed meanwhile.');
}
