import type { CallName } from '../../shared/api/calls.ts';
import { InspectorThread } from './inspector-thread.ts';

/** Reads opened paths, apart from the local cluster's inspector: a slow mount must not hold that up. */
export class FolderThreads {
  private readonly files = new InspectorThread();

  ask(path: string, name: CallName, input: object): Promise<unknown> {
    return this.files.remote.askFolder(path, name, input);
  }

  async relist(path: string): Promise<void> {
    await this.forget(path);
    await this.files.remote.listFolder(path);
  }

  async forget(path: string): Promise<void> {
    await this.files.remote.forgetFolder(path);
  }

  async close(): Promise<void> {
    await this.files.close();
  }
}
