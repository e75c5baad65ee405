import { closeSync, fsyncSync, openSync, writeFileSync } from 'node:fs';

const BUFFER_BYTES = 256 * 1024;

/** A file that did not exist, written from start to end. */
export class NewFile {
  sizeBytes = 0;
  private descriptor: number | null;
  private readonly buffer = Buffer.allocUnsafe(BUFFER_BYTES);
  private buffered = 0;

  constructor(path: string) {
    this.descriptor = openSync(path, 'wx');
  }

  append(bytes: Buffer): void {
    if (this.buffered + bytes.length > BUFFER_BYTES) this.flush();
    if (bytes.length > BUFFER_BYTES) this.write(bytes);
    else this.buffered += bytes.copy(this.buffer, this.buffered);
    this.sizeBytes += bytes.length;
  }

  /** Returns once its bytes are on the device. */
  finish(): void {
    this.flush();
    if (this.descriptor !== null) fsyncSync(this.descriptor);
    this.close();
  }

  close(): void {
    if (this.descriptor !== null) closeSync(this.descriptor);
    this.descriptor = null;
  }

  private flush(): void {
    this.write(this.buffer.subarray(0, this.buffered));
    this.buffered = 0;
  }

  private write(bytes: Buffer): void {
    if (this.descriptor === null) throw new Error('The file is closed.');
    writeFileSync(this.descriptor, bytes);
  }
}

export function writeNewFile(path: string, content: Buffer | string): void {
  const file = new NewFile(path);
  try {
    file.append(Buffer.from(content));
    file.finish();
  } finally {
    file.close();
  }
}

/** Forces a folder's entries to the device, which Windows has no way to do. */
export function syncFolder(path: string): void {
  if (process.platform === 'win32') return;
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
