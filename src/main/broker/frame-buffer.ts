import { CloseConnection } from './api.ts';
import { recognizeHead } from './refusals/foreign-protocols.ts';

const SIZE_PREFIX_BYTES = 4;
/** About what a chunk costs besides its bytes, which counts when they come a few at a time. */
const CHUNK_OVERHEAD_BYTES = 256;

/** Cuts a socket's chunks into requests. It allocates for the bytes that came, never for a declared size. */
export class FrameBuffer {
  bufferedBytes = 0;
  private chunks: Buffer[] = [];

  constructor(private readonly maxFrameBytes: number) {}

  get memoryBytes(): number {
    return this.bufferedBytes + this.chunks.length * CHUNK_OVERHEAD_BYTES;
  }

  clear(): void {
    this.chunks = [];
    this.bufferedBytes = 0;
  }

  push(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.bufferedBytes += chunk.length;
  }

  /** The next whole request without its size prefix, or null until there is one. */
  take(): Buffer | null {
    if (this.bufferedBytes < SIZE_PREFIX_BYTES) return null;
    const head = this.contiguous(SIZE_PREFIX_BYTES);
    const size = head.readInt32BE(0);
    if (size < 0 || size > this.maxFrameBytes) throw recognizeHead(head) ?? this.refuseSize(size);
    const end = SIZE_PREFIX_BYTES + size;
    if (this.bufferedBytes < end) return null;

    const bytes = this.contiguous(end);
    if (bytes.length > end) this.chunks[0] = bytes.subarray(end);
    else this.chunks.shift();
    this.bufferedBytes -= end;
    return bytes.subarray(SIZE_PREFIX_BYTES, end);
  }

  /** Makes the first chunk at least this long, copying no more than that. */
  private contiguous(length: number): Buffer {
    const [first] = this.chunks;
    if (first && first.length >= length) return first;
    const joined = Buffer.allocUnsafe(length);
    let filled = 0;
    const rest: Buffer[] = [];
    for (const chunk of this.chunks) {
      const copied = filled < length ? chunk.copy(joined, filled) : 0;
      filled += copied;
      if (copied < chunk.length) rest.push(chunk.subarray(copied));
    }
    this.chunks = [joined, ...rest];
    return joined;
  }

  private refuseSize(size: number): CloseConnection {
    return new CloseConnection(
      `the client announced a request of ${size} bytes, and socket.request.max.bytes is ${this.maxFrameBytes}`,
      "Lower the client's max.request.size, or start the cluster with a larger socket.request.max.bytes. If it sent nothing that large, it is no Kafka client.",
    );
  }
}
