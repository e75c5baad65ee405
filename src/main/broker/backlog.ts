/** Twice the largest request that a broker can be set to take. */
export const MAX_BACKLOG_BYTES = 512 * 1024 * 1024;
/** So little is bounded by `max.connections`, and may well wait behind a long poll. */
const UNCOUNTED_BYTES = 16 * 1024;

export interface Sender {
  /** Must let go of all that it holds. */
  evict(): void;
}

/**
 * Bounds the memory of requests that have begun to arrive and are not yet taken. Pausing the senders instead would
 * let a few that never finish shut everyone out, so the one that has been silent longest is closed.
 */
export class Backlog {
  private totalBytes = 0;
  /** Last heard from last. */
  private readonly held = new Map<Sender, number>();

  constructor(private readonly maxBytes = MAX_BACKLOG_BYTES) {}

  hold(sender: Sender, bytes: number): void {
    this.release(sender);
    if (bytes <= UNCOUNTED_BYTES) return;
    this.held.set(sender, bytes);
    this.totalBytes += bytes;
    for (const oldest of this.held.keys()) {
      if (this.totalBytes <= this.maxBytes) return;
      this.release(oldest);
      oldest.evict();
    }
  }

  release(sender: Sender): void {
    this.totalBytes -= this.held.get(sender) ?? 0;
    this.held.delete(sender);
  }
}
