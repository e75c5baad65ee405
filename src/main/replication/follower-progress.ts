/** What a leader knows of one follower. */
export class FollowerProgress {
  /** Where its last fetch began, so it holds everything before. Null until it has fetched from this leader. */
  logEndOffset: bigint | null = null;
  /** It will not serve the offsets below this, should it come to lead. */
  deletedBelow = 0n;
  /** While it is outside the ISR: the high watermark when it first caught up. */
  joinsOnceFlushedBelow: bigint | null = null;
  /** The leader's log end when the follower was first seen to lack something, and how long ago that was. */
  private owed: { offset: bigint; forMs: number } | null = null;

  noteFetch(offset: bigint): void {
    this.logEndOffset = offset;
    if (this.owed && offset >= this.owed.offset) this.owed = null;
  }

  /**
   * How long it has lacked records that the leader has. Time is counted in the ticks that really ran,
   * not read from a clock, so a laptop's sleep or a clock's jump makes nobody late.
   */
  tick(elapsedMs: number, leaderEndOffset: bigint): number {
    if (this.owed) this.owed.forMs += elapsedMs;
    else if ((this.logEndOffset ?? -1n) < leaderEndOffset) this.owed = { offset: leaderEndOffset, forMs: 0 };
    return this.owed?.forMs ?? 0;
  }
}
