import type { Arguments, CallName, Result } from '../../shared/api/calls.ts';
import type { Remote } from '../../shared/rpc.ts';
import type { TopicReplica } from '../cluster/replica-views.ts';
import type { FileCall } from '../inspect/inspector.ts';
import type { PartitionView } from '../log/partition-view.ts';
import { startWorker, type WorkerHandle } from '../system/worker.ts';

interface InspectWorker {
  inspect(view: PartitionView | string, name: FileCall, input: object): unknown;
  openFolder(path: string): void;
  askFolder(path: string, name: CallName, input: object): unknown;
  askGroups(path: string, name: CallName, input: object): unknown;
  folderReplicas(path: string, topic: string, partition?: number): TopicReplica[];
  forgetFolder(path: string): void;
}

/** A thread that reads files: started on first use, and again if it dies. */
export class InspectorThread {
  private worker: WorkerHandle<InspectWorker> | null = null;

  get isStarted(): boolean {
    return this.worker !== null;
  }

  get remote(): Remote<InspectWorker> {
    this.worker ??= startWorker<InspectWorker>('inspect-worker', {}, () => (this.worker = null));
    return this.worker.remote;
  }

  inspect<Name extends FileCall>(
    view: PartitionView | string,
    name: Name,
    input: Arguments<Name>,
  ): Promise<Result<Name>> {
    return this.remote.inspect(view, name, input) as Promise<Result<Name>>;
  }

  async close(): Promise<void> {
    await this.worker?.terminate();
  }
}
