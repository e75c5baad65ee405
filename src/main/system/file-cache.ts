import type { Disk, OpenFile } from './disk.ts';

/** Leaves most of a 1,024-descriptor limit to sockets, however many partitions there are. */
const MAX_OPEN_FILES = 256;

/**
 * A file that holds a descriptor only while it is among the most recently used. If it has other names, as a
 * segment in a snapshot does, it is copied before the first change. Close it before giving it another.
 */
export interface CachedFile extends OpenFile {
  readonly path: string;
}

export class FileCache {
  /** Least recently used first. */
  private readonly open = new Map<CachedFile, OpenFile>();
  private newest: CachedFile | null = null;

  constructor(
    private readonly disk: Disk,
    private readonly mode: 'read' | 'write',
    private readonly capacity = MAX_OPEN_FILES,
  ) {}

  /** Opens nothing until the file is used. After `close`, the next use opens it again. */
  file(path: string): CachedFile {
    return new LazyFile(this, path);
  }

  /** An empty cache like this one, on another disk. */
  on(disk: Disk): FileCache {
    return new FileCache(disk, this.mode, this.capacity);
  }

  closeAll(): void {
    for (const file of this.open.keys()) this.release(file);
  }

  acquire(file: CachedFile): OpenFile {
    let handle = this.open.get(file);
    if (handle && file === this.newest) return handle;
    if (handle) {
      this.open.delete(file);
    } else {
      const [oldest] = this.open.keys();
      if (oldest && this.open.size >= this.capacity) this.release(oldest);
      handle = this.disk.open(file.path, this.mode);
    }
    this.open.set(file, handle);
    this.newest = file;
    return handle;
  }

  unlinkFromOthers(file: CachedFile): void {
    if (!this.disk.isLinked(file.path)) return;
    this.release(file);
    this.disk.unlinkByCopy(file.path);
  }

  release(file: CachedFile): void {
    const handle = this.open.get(file);
    this.open.delete(file);
    handle?.close();
  }
}

class LazyFile implements CachedFile {
  private mayBeLinked = true;

  constructor(
    private readonly cache: FileCache,
    readonly path: string,
  ) {}

  read(target: Buffer, position: number): number {
    return this.cache.acquire(this).read(target, position);
  }

  write(source: Buffer, position: number): void {
    this.toChange().write(source, position);
  }

  truncate(size: number): void {
    this.toChange().truncate(size);
  }

  close(): void {
    this.mayBeLinked = true;
    this.cache.release(this);
  }

  private toChange(): OpenFile {
    if (this.mayBeLinked) this.cache.unlinkFromOthers(this);
    this.mayBeLinked = false;
    return this.cache.acquire(this);
  }
}
