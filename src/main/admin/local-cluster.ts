import type { Change } from '../../shared/api/calls.ts';
import type { ClusterStatus } from '../../shared/api/cluster.ts';
import { CordwoodError, fromErrorData, messageOf, toErrorData } from '../../shared/errors.ts';
import type { ClusterOptions } from '../cluster/options.ts';
import { type ClusterThread, startClusterThread } from '../cluster/thread.ts';
import { standardErrorLogger } from '../system/logger.ts';
import { takeTurns } from '../system/turns.ts';
import { savedClusterOptions } from './home.ts';

/** The app's own cluster. The app outlives its failures, so that the window can explain them and try again. */
export class LocalCluster {
  status: ClusterStatus;
  private thread: ClusterThread | null = null;
  private readonly inTurn = takeTurns();
  private closed = false;

  constructor(
    public options: ClusterOptions,
    /** Whether its options are the saved ones, rather than a command's flags. */
    readonly isRemembered: boolean,
    private readonly onChange: (change: Change) => void,
  ) {
    this.status = { state: 'starting', dataFolder: options.dataFolder };
  }

  get running(): ClusterThread {
    if (this.thread) return this.thread;
    throw new CordwoodError(
      'not-running',
      this.status.state === 'starting' ? 'The cluster is starting.' : 'The cluster is not running.',
    );
  }

  /** Resolves when `status` holds the outcome. Does nothing to a cluster that is running. */
  start(port?: number): Promise<void> {
    return this.inTurn(async () => {
      if (this.thread || this.closed) return;
      try {
        // At each attempt, so that a file that has been mended counts.
        if (this.isRemembered) this.options = savedClusterOptions();
      } catch (error) {
        this.fail(this.options, error);
        return;
      }
      await this.launch({ ...this.options, port: port ?? this.options.port });
    });
  }

  /** Rejects if the cluster cannot start with these options, once it is back to how it was. */
  restart(options: ClusterOptions): Promise<void> {
    return this.inTurn(async () => {
      if (this.closed) throw new CordwoodError('not-running', 'Cordwood is quitting.');
      const before = { options: this.options, status: this.status, thread: this.thread };
      this.thread = null;
      this.setStatus({ state: 'starting', dataFolder: options.dataFolder });
      // The next start recovers the logs.
      await before.thread?.close().catch((error: unknown) => {
        standardErrorLogger('warning', `The cluster did not stop cleanly: ${messageOf(error)}`);
      });
      const outcome = await this.launch(options);
      if (outcome.state !== 'failed') return;
      this.options = before.options;
      if (before.thread) await this.launch(before.options);
      else this.setStatus(before.status);
      throw fromErrorData(outcome.error);
    });
  }

  close(): Promise<void> {
    this.closed = true;
    return this.inTurn(async () => {
      await this.thread?.close();
      this.thread = null;
    });
  }

  private async launch(options: ClusterOptions): Promise<ClusterStatus> {
    const { dataFolder } = options;
    const fail = (error: unknown): void => this.fail(options, error);
    this.options = options;
    this.setStatus({ state: 'starting', dataFolder });
    try {
      this.thread = await startClusterThread(
        options,
        { log: standardErrorLogger, changed: this.onChange },
        fail,
      );
      // The folder has these now, and a later start must not undo what is added or deleted meanwhile.
      this.options = { ...options, brokers: undefined, topics: undefined, newFolderSettings: undefined };
      this.setStatus({ state: 'running', dataFolder });
    } catch (error) {
      fail(error);
    }
    return this.status;
  }

  private fail({ dataFolder, port }: ClusterOptions, error: unknown): void {
    this.thread = null;
    this.setStatus({ state: 'failed', dataFolder, port, error: toErrorData(error) });
  }

  private setStatus(status: ClusterStatus): void {
    this.status = status;
    this.onChange('status');
  }
}
