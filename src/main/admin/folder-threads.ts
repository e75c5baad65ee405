import type { CallName } from '../../shared/api/calls.ts';
import type { TopicReplica } from '../cluster/replica-views.ts';
import { HealthJobs } from './health-jobs.ts';
import { InspectorThread } from './inspector-thread.ts';

/** Reads opened paths, apart from the local cluster's inspector: a slow mount must not hold that up. */
export class FolderThreads {
  readonly health = new HealthJobs();
  private readonly files = new InspectorThread();
  /** A replay of `__consumer_offsets` may take minutes, and the files stay in reach meanwhile. */
  private readonly groups = new InspectorThread();

  ask(path: string, name: CallName, input: object): Promise<unknown> {
    return this.files.remote.askFolder(path, name, input);
  }

  askGroups(path: string, name: CallName, input: object): Promise<unknown> {
    return this.groups.remote.askGroups(path, name, input);
  }

  replicas(path: string, topic: string, partition?: number): Promise<TopicReplica[]> {
    return this.files.remote.folderReplicas(path, topic, partition);
  }

  async relist(path: string): Promise<void> {
    await this.forget(path);
    await this.files.remote.openFolder(path);
  }

  async forget(path: string): Promise<void> {
    // It takes its turn after a replay under way, which nothing else should wait for.
    if (this.groups.isStarted) this.groups.remote.forgetFolder(path).catch(() => {});
    await this.files.remote.forgetFolder(path);
  }

  async close(): Promise<void> {
    await this.health.close();
    await Promise.all([this.files.close(), this.groups.close()]);
  }
}
