import { basename, dirname, join, sep } from 'node:path';
import type { Disk, OpenFile } from '../../src/main/system/disk.ts';
import { type SyncHandle, type WindowsCalls, windowsDisk } from '../../src/main/system/windows-disk.ts';
import { systemError } from '../support/system-error.ts';
import { MemoryFile, type MemoryFiles } from './memory-files.ts';
import type { Random } from './random.ts';

export interface DiskHost {
  random: Random;
  /** Resolves when the device has done a piece of slow work; never, once the process is dead. */
  deviceDelay: () => Promise<void>;
  /** The last operation was cut short, and the process is to end now. */
  onKilled: (operation: string) => void;
  /** The process did what Windows forbids. It gets the error too, but might keep quiet about it. */
  onForbidden?: (error: Error) => void;
  /** Asked before a change on Windows or macOS. True lets a virus scanner or the Finder get there first. */
  isMeddledWith?: () => boolean;
}

/**
 * One process's way to the files, under their platform's rules. It can die at any change, and changes nothing from
 * then on.
 */
export class MemoryDisk implements Disk, WindowsCalls {
  /** What the core is given: on Windows, this disk behind the same adapter as the real one. */
  readonly adapted: Disk;
  readonly openPaths = new Map<OpenFile | SyncHandle, string>();
  /** Files that other programs have open on Windows, and for how many more milliseconds of waiting. */
  readonly heldByOthers = new Map<string, number>();
  /** Files that another of our threads is reading. Node shares them, so each can still be renamed or removed. */
  readonly beingRead = new Set<MemoryFile>();
  /** Asked before each change, given as in "rename /data/x". True kills the process there. */
  isFatal: (operation: string) => boolean = () => false;
  /** Asked next, and also about each "sync" and "access". An error's code fails the operation. */
  failureOf: (operation: string) => string | null = () => null;
  isDead = false;
  readonly reservesDeviceNames = false;
  /** FAT and many network shares cannot. */
  canLink = true;

  constructor(
    private readonly files: MemoryFiles,
    private readonly host: DiskHost,
  ) {
    this.adapted = files.platform === 'windows' ? windowsDisk(this, this) : this;
  }

  open(path: string, mode: 'read' | 'write') {
    const file = this.files.file(path, 'open');
    const check = (syscall: string) => {
      if (!this.openPaths.has(handle) || (mode === 'read' && ['write', 'ftruncate'].includes(syscall))) {
        throw systemError('EBADF', syscall, path);
      }
    };
    const handle: OpenFile = {
      read: (target, position) => {
        check('read');
        return position < file.size ? file.bytes.copy(target, 0, position) : 0;
      },
      write: (source, position) => {
        check('write');
        this.write(path, file, source, position);
      },
      truncate: (size) => {
        check('ftruncate');
        this.beforeChange(`truncate ${path}`);
        this.files.device?.noteWrite(file, { size });
        file.resize(size);
      },
      close: () => {
        check('close');
        this.openPaths.delete(handle);
      },
    };
    this.openPaths.set(handle, path);
    return handle;
  }

  readFile(path: string) {
    return this.files.find(path) ? Buffer.from(this.files.file(path, 'read').bytes) : null;
  }

  writeFile(path: string, content: Buffer | string) {
    this.beforeChange(`create ${path}`);
    const file = this.files.create(path);
    this.litterBeside(path);
    if (content.length > 0) this.write(path, file, Buffer.from(content), 0);
  }

  size(path: string) {
    const entry = this.files.find(path);
    return entry ? entry.size : null;
  }

  list(directory: string) {
    return [...this.files.directory(directory, 'scandir')]
      .map(([name, entry]) => ({ name, isDirectory: entry instanceof Map }))
      .sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  makeDirectory(path: string) {
    this.beforeChange(`mkdir ${path}`);
    this.files.makeDirectory(path);
    this.litterBeside(path);
  }

  rename(from: string, to: string) {
    this.scan(from);
    for (const path of [from, to]) this.refuseIfOpen(path, 'rename');
    this.refuseIfRead(from, to);
    this.beforeChange(`rename ${from}`);
    this.files.rename(from, to);
  }

  clone() {
    return false;
  }

  link(from: string, to: string) {
    if (!this.canLink || this.files.find(to)) return false;
    const file = this.files.file(from, 'link');
    this.beforeChange(`link ${to}`);
    this.files.add(to, file, 'link');
    file.links++;
    return true;
  }

  isLinked(path: string) {
    return this.files.file(path, 'stat').links > 1;
  }

  unlinkByCopy(path: string) {
    const file = this.files.file(path, 'copyfile');
    this.writeFile(`${path}.tmp`, file.bytes);
    this.adapted.syncNow(`${path}.tmp`);
    this.adapted.rename(`${path}.tmp`, path);
    file.links--;
  }

  remove(path: string) {
    if (this.files.find(path) instanceof Map) throw systemError('ERR_FS_EISDIR', 'rm', path);
    this.scan(path);
    this.unlink(path);
  }

  /** File by file, so that a kill can leave half a folder. */
  async removeDirectory(path: string) {
    await this.host.deviceDelay();
    const entry = this.files.find(path);
    for (const [name, inner] of entry instanceof Map ? entry : []) {
      if (inner instanceof MemoryFile) this.unlink(join(path, name));
    }
    this.refuseIfOpen(path, 'rmdir');
    this.beforeChange(`rmdir ${path}`);
    this.files.remove(path);
  }

  async sync(path: string) {
    // The real one opens its file in another thread, and by then the name may be another file's.
    await this.host.deviceDelay();
    if (!this.files.device) return this.syncNow(path);
    const handle = this.openToSync(path, 'read');
    await handle.sync().finally(() => handle.close());
  }

  checkWritable(directory: string) {
    this.files.directory(directory, 'access');
    this.mayFail(`access ${directory}`);
  }

  syncNow(path: string) {
    const handle = this.openToSync(path, 'read');
    try {
      handle.syncNow();
    } finally {
      handle.close();
    }
  }

  openToSync(path: string, mode: 'read' | 'write') {
    const isDirectory = this.isDirectory(path);
    const entry = this.files.find(path)!;
    const begin = () => {
      const end = this.files.device?.beginSync(entry);
      return () => {
        if (this.isDead) return;
        if (!this.openPaths.has(handle)) throw systemError('EBADF', 'fsync', path);
        if (this.files.platform === 'windows' && (isDirectory || mode === 'read')) this.forbid('fsync', path);
        this.mayFail(`sync ${path}`, () => end?.(false));
        end?.(true);
      };
    };
    const handle: SyncHandle = {
      sync: () => this.host.deviceDelay().then(begin()),
      syncNow: () => begin()(),
      close: () => void this.openPaths.delete(handle),
    };
    this.openPaths.set(handle, path);
    return handle;
  }

  isDirectory(path: string) {
    const entry = this.files.find(path);
    if (!entry) throw systemError('ENOENT', 'open', path);
    return entry instanceof Map;
  }

  pause(delayMs: number) {
    for (const [path, leftMs] of this.heldByOthers) {
      if (leftMs > delayMs) this.heldByOthers.set(path, leftMs - delayMs);
      else this.heldByOthers.delete(path);
    }
  }

  private unlink(path: string) {
    this.refuseIfOpen(path, 'unlink');
    this.beforeChange(`remove ${path}`);
    this.files.remove(path);
  }

  /** Stricter than Windows, which lets Node's own handles be renamed and deleted, so that no version's leniency counts. */
  private refuseIfOpen(path: string, syscall: string) {
    if (this.files.platform !== 'windows' || this.isDead) return;
    const prefix = (path + sep).toLowerCase();
    const isAffected = (open: string) => (open + sep).toLowerCase().startsWith(prefix);
    for (const open of this.openPaths.values()) if (isAffected(open)) this.forbid(syscall, open);
    if ([...this.heldByOthers.keys()].some(isAffected)) throw systemError('EBUSY', syscall, path);
  }

  private refuseIfRead(from: string, to: string) {
    if (this.files.platform !== 'windows' || this.beingRead.size === 0) return;
    const moved = this.files.find(from);
    const isRead = (entry: unknown): boolean =>
      entry instanceof Map ? [...entry.values()].some(isRead) : this.beingRead.has(entry as MemoryFile);
    if (isRead(moved instanceof Map ? moved : this.files.find(to))) {
      throw systemError('EPERM', 'rename', from);
    }
  }

  private forbid(syscall: string, path: string) {
    const error = systemError('EPERM', syscall, path);
    this.host.onForbidden?.(error);
    throw error;
  }

  private scan(path: string) {
    if (this.files.platform !== 'windows' || this.heldByOthers.size > 0 || !this.files.find(path)) return;
    if (this.host.isMeddledWith?.()) this.heldByOthers.set(path, this.host.random.between(1, 100));
  }

  /** The Finder's notes, and the file that holds another's attributes where the volume has no place for them. */
  private litterBeside(path: string) {
    if (this.files.platform !== 'macos' || !this.host.isMeddledWith?.()) return;
    const name = this.host.random.chance(0.3) ? '.DS_Store' : `._${basename(path)}`.slice(0, 255);
    this.files.create(join(dirname(path), name)).write(Buffer.alloc(82, 0x16), 0);
  }

  private write(path: string, file: MemoryFile, source: Buffer, position: number) {
    const store = (bytes: Buffer) => {
      if (bytes.length > 0) this.files.device?.noteWrite(file, { position, bytes });
      file.write(bytes, position);
    };
    this.beforeChange(`write ${path}`, (isFatal) => {
      const { random } = this.host;
      const most = isFatal ? source.length : source.length - 1;
      store(source.subarray(0, random.chance(0.3) ? most : random.between(0, most)));
    });
    store(source);
  }

  private beforeChange(operation: string, doInPart?: (isFatal: boolean) => void) {
    if (!this.isDead && this.isFatal(operation)) {
      doInPart?.(true);
      this.isDead = true;
      this.host.onKilled(operation);
    }
    if (this.isDead) throw new Error('The process was killed.');
    this.mayFail(operation, () => doInPart?.(false));
  }

  private mayFail(operation: string, doInPart?: () => void) {
    const code = this.failureOf(operation);
    if (code === null) return;
    doInPart?.();
    const space = operation.indexOf(' ');
    throw systemError(code, operation.slice(0, space), operation.slice(space + 1));
  }
}
