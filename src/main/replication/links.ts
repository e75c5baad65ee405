import type { LogIdentity } from '../log/log-directory.ts';
import type { FollowerPosition, FollowerReply } from './leader.ts';

/** What one broker offers the others. */
export interface Peer {
  /** Null unless it leads that partition under that epoch. */
  serveFollower(
    partition: LogIdentity,
    leaderEpoch: number,
    followerId: number,
    position: FollowerPosition,
  ): FollowerReply | null;
  /** Its leader has something new for this partition. */
  wake(partition: LogIdentity): void;
  wakeAll(): void;
}

/** The network between brokers: calls within the process, which faults can cut or delay. */
export class Links {
  private readonly peers = new Map<number, Peer>();
  private readonly latencies = new Map<number, number>();

  constructor(private readonly isIsolated: (brokerId: number) => boolean) {}

  attach(brokerId: number, peer: Peer, signal: AbortSignal): void {
    this.peers.set(brokerId, peer);
    signal.addEventListener('abort', () => this.peers.delete(brokerId), { once: true });
    this.wakeAll();
  }

  /** Null while either end is down or isolated. */
  reach(from: number, to: number): Peer | null {
    return this.isIsolated(from) || this.isIsolated(to) ? null : (this.peers.get(to) ?? null);
  }

  /** After a link has come back. */
  wakeAll(): void {
    for (const peer of this.peers.values()) peer.wakeAll();
  }

  latencyMs(brokerId: number): number {
    return this.latencies.get(brokerId) ?? 0;
  }

  setLatency(brokerId: number, latencyMs: number): void {
    this.latencies.set(brokerId, latencyMs);
  }
}
