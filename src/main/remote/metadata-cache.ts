import { keepRecent } from '../../shared/keep-recent.ts';
import type { MetadataResponse } from '../protocol/generated/metadata.ts';
import type { Clock } from '../system/clock.ts';

const MAX_ENTRIES = 64;

interface Entry {
  reply: Promise<MetadataResponse>;
  /** Null while it is on its way. */
  arrivedAtMs: number | null;
}

/** Recent Metadata replies, by the topics asked for. A failure is never kept. */
export class MetadataCache {
  private readonly entries = new Map<string, Entry>();

  constructor(private readonly clock: Clock) {}

  /** With an age of 0 it always asks: even a reply on its way may predate what the caller has just done. */
  get(
    topics: readonly string[] | null,
    maxAgeMs: number,
    ask: () => Promise<MetadataResponse>,
  ): Promise<MetadataResponse> {
    const key = JSON.stringify(topics);
    const known = this.entries.get(key);
    if (known) {
      const ageMs = known.arrivedAtMs === null ? 0 : Math.abs(this.clock.nowMs() - known.arrivedAtMs);
      if (ageMs < maxAgeMs) return known.reply;
    }
    const entry: Entry = { reply: ask(), arrivedAtMs: null };
    entry.reply.then(
      () => (entry.arrivedAtMs = this.clock.nowMs()),
      () => this.entries.get(key) === entry && this.entries.delete(key),
    );
    return keepRecent(this.entries, key, entry, MAX_ENTRIES).reply;
  }

  clear(): void {
    this.entries.clear();
  }
}
