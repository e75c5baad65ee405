import { dirname } from 'node:path';

export interface ReadableFile {
  /** Fills `target` from `position`, and returns the count, which is smaller only at the file's end. */
  read(target: Buffer, position: number): number;
}

export interface OpenFile extends ReadableFile {
  /** Writes all of `source`, or throws. */
  write(source: Buffer, position: number): void;
  truncate(size: number): void;
  close(): void;
}

export interface DirectoryEntry {
  name: string;
  isDirectory: boolean;
}

/** The file operations that the core uses. Only what waits for the device is asynchronous. */
export interface Disk {
  /** True on Windows. Node could still make a folder named `aux.events-0`, but few other programs could use it. */
  readonly reservesDeviceNames: boolean;
  /** The file must exist. */
  open(path: string, mode: 'read' | 'write'): OpenFile;
  /** Null when there is no such file. */
  readFile(path: string): Buffer | null;
  writeFile(path: string, content: Buffer | string): void;
  /** Null when there is no such file. */
  size(path: string): number | null;
  list(directory: string): DirectoryEntry[];
  /** Creates missing parents too. */
  makeDirectory(path: string): void;
  rename(from: string, to: string): void;
  /** Makes a new file that shares its blocks with `from` until either changes. False if the file system cannot. */
  clone(from: string, to: string): boolean;
  /** Gives a file a second name. False if the file system cannot. */
  link(from: string, to: string): boolean;
  isLinked(path: string): boolean;
  /** Puts a copy in a file's place, by way of `PATH.tmp`, so that its other names keep what it holds now. */
  unlinkByCopy(path: string): void;
  /** Does nothing when there is no such file. */
  remove(path: string): void;
  removeDirectory(path: string): Promise<void>;
  /** Forces a file's bytes, or a directory's entries, to the device. */
  sync(path: string): Promise<void>;
  /** As `sync`, but the thread stands still: for the rare write that must be safe before the very next. */
  syncNow(path: string): void;
  /** Throws what a write in this folder would meet, as far as that is known without writing. */
  checkWritable(directory: string): void;
}

export function errorCodeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** Whether the operating system raised this error, as opposed to a bug of ours. */
export function isSystemError(error: unknown): error is Error {
  return error instanceof Error && 'syscall' in error;
}

/** For a file that has gone from its place, although a descriptor may still reach it. */
export function goneError(path: string): Error {
  const error = new Error(`${path} was removed, moved or replaced`);
  return Object.assign(error, { code: 'ENOENT', syscall: 'stat', path });
}

/** Up to `length` bytes: fewer at the file's end. */
export function readBytes(file: ReadableFile, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  const count = file.read(bytes, position);
  return count === length ? bytes : bytes.subarray(0, count);
}

/** Waits for every sync even if one fails, so that none is under way when the files are removed or reopened. */
export async function whenAllSettled(syncs: readonly Promise<void>[]): Promise<void> {
  await Promise.allSettled(syncs);
  await Promise.all(syncs);
}

/** Replaces a file so that a crash of the process leaves either the old content or the new. */
export function swapFile(disk: Disk, path: string, content: string): void {
  disk.writeFile(`${path}.tmp`, content);
  disk.rename(`${path}.tmp`, path);
}

/** Replaces a file so that a crash, or a power cut, leaves either the old content or the new. */
export async function replaceFile(disk: Disk, path: string, content: string): Promise<void> {
  const temporary = `${path}.tmp`;
  disk.writeFile(temporary, content);
  await disk.sync(temporary);
  disk.rename(temporary, path);
}

/** As `replaceFile`, but the new content is on the device when this returns. */
export function replaceFileNow(disk: Disk, path: string, content: string): void {
  const temporary = `${path}.tmp`;
  disk.writeFile(temporary, content);
  disk.syncNow(temporary);
  disk.rename(temporary, path);
  disk.syncNow(dirname(path));
}
