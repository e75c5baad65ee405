import { join } from 'node:path';
import type { Clock } from '../../system/clock.ts';
import {
  type DirectoryEntry,
  type Disk,
  errorCodeOf,
  goneError,
  isSystemError,
  type OpenFile,
  readBytes,
} from '../../system/disk.ts';
import { isWithin } from '../../system/paths.ts';
import { CLUSTER_FILE } from '../data-folder.ts';

const REWRITE_BYTES = 4 * 1024 * 1024;

/** A running cluster's way to its data folder. It sees every change that fails, whoever goes on to handle that. */
export class WatchedDisk implements Disk {
  readonly reservesDeviceNames: boolean;
  onFailure: (error: Error, path: string) => void = () => {};
  /** The paths whose sync has failed. */
  private readonly doubted = new Set<string>();

  constructor(
    readonly unwatched: Disk,
    private readonly dataFolder: string,
  ) {
    this.reservesDeviceNames = unwatched.reservesDeviceNames;
  }

  get isDataFolderInPlace(): boolean {
    return this.size(join(this.dataFolder, CLUSTER_FILE)) !== null;
  }

  /**
   * After a failed sync, Linux keeps the bytes in memory but counts them as written, so another sync would succeed
   * and store nothing. Writing them again makes it honest. Nothing else may be using that folder.
   */
  async rewriteDoubted(folder: string, clock: Clock): Promise<void> {
    for (const path of [...this.doubted].filter((doubted) => isWithin(folder, doubted))) {
      try {
        await this.rewrite(path, clock);
      } catch (error) {
        if (!['ENOENT', 'EISDIR'].includes(errorCodeOf(error) ?? '')) throw error;
      }
      this.doubted.delete(path);
    }
  }

  open(path: string, mode: 'read' | 'write'): OpenFile {
    const file = this.watch(path, () => this.unwatched.open(path, mode));
    return {
      read: (target, position) => file.read(target, position),
      write: (source, position) => this.watch(path, () => file.write(source, position)),
      truncate: (size) => this.watch(path, () => file.truncate(size)),
      close: () => file.close(),
    };
  }

  readFile(path: string): Buffer | null {
    return this.unwatched.readFile(path);
  }

  writeFile(path: string, content: Buffer | string): void {
    this.watch(path, () => this.unwatched.writeFile(path, content));
  }

  size(path: string): number | null {
    return this.unwatched.size(path);
  }

  list(directory: string): DirectoryEntry[] {
    return this.unwatched.list(directory);
  }

  makeDirectory(path: string): void {
    // It would make the data folder too, and then the real one could not be moved back.
    if (!this.isDataFolderInPlace) throw goneError(this.dataFolder);
    this.watch(path, () => this.unwatched.makeDirectory(path));
  }

  rename(from: string, to: string): void {
    this.watch(to, () => this.unwatched.rename(from, to));
  }

  clone(from: string, to: string): boolean {
    return this.unwatched.clone(from, to);
  }

  link(from: string, to: string): boolean {
    return this.unwatched.link(from, to);
  }

  isLinked(path: string): boolean {
    return this.unwatched.isLinked(path);
  }

  unlinkByCopy(path: string): void {
    this.watch(path, () => this.unwatched.unlinkByCopy(path));
  }

  remove(path: string): void {
    this.watch(path, () => this.unwatched.remove(path));
  }

  removeDirectory(path: string): Promise<void> {
    return this.unwatched.removeDirectory(path).catch((error: unknown) => this.fail(error, path));
  }

  sync(path: string): Promise<void> {
    return this.unwatched.sync(path).catch((error: unknown) => {
      if (errorCodeOf(error) !== 'ENOENT') this.doubted.add(path);
      this.fail(error, path);
    });
  }

  syncNow(path: string): void {
    this.watch(path, () => this.unwatched.syncNow(path));
  }

  checkWritable(directory: string): void {
    this.watch(directory, () => this.unwatched.checkWritable(directory));
  }

  private async rewrite(path: string, clock: Clock): Promise<void> {
    const file = this.open(path, 'write');
    try {
      for (let position = 0, size = this.size(path) ?? 0; position < size; position += REWRITE_BYTES) {
        file.write(readBytes(file, position, Math.min(REWRITE_BYTES, size - position)), position);
        await clock.yield();
      }
    } finally {
      file.close();
    }
    await this.sync(path);
  }

  private watch<Value>(path: string, change: () => Value): Value {
    try {
      return change();
    } catch (error) {
      return this.fail(error, path);
    }
  }

  private fail(error: unknown, path: string): never {
    if (isSystemError(error)) this.onFailure(error, path);
    throw error;
  }
}
