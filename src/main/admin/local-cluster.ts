import type { Change } from '../../shared/api/calls.ts';
import type { ClusterStatus } from '../../shared/api/cluster.ts';
import { CordwoodError, toErrorData } from '../../shared/errors.ts';
import type { ClusterOptions } from '../cluster/options.ts';
import { type ClusterThread, startClusterThread } from '../cluster/thread.ts';
import { standardErrorLogger } from '../system/logger.ts';

/** The app's own cluster. The app outlives its failures, so that the window can explain them and try again. */
export class LocalCluster {
  status: ClusterStatus;
  private thread: ClusterThread | null = null;
  private starting: Promise<void> | null = null;
  private closed = false;

  constructor(
    private options: ClusterOptions,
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

  /** Resolves when `status` holds the outcome. Does nothing to a cluster that is running or starting. */
  async start(port = this.options.port): Promise<void> {
    if (this.thread || this.closed) return;
    await (this.starting ??= this.launch(port).finally(() => (this.starting = null)));
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.starting;
    await this.thread?.close();
    this.thread = null;
  }

  private async launch(port: number): Promise<void> {
    const { dataFolder } = this.options;
    const fail = (error: unknown): void => {
      this.thread = null;
      this.setStatus({ state: 'failed', dataFolder, port, error: toErrorData(error) });
    };
    this.options = { ...this.options, port };
    this.setStatus({ state: 'starting', dataFolder });
    try {
      this.thread = await startClusterThread(
        this.options,
        { log: standardErrorLogger, changed: this.onChange },
        fail,
      );
      this.setStatus({ state: 'running', dataFolder });
    } catch (error) {
      fail(error);
    }
  }

  private setStatus(status: ClusterStatus): void {
    this.status = status;
    this.onChange('status');
  }
}
