import { ErrorCode } from '../../protocol/error-code.ts';
import { Refusal } from '../../protocol/refusal.ts';

interface Waiter<Result> {
  resolve: (result: Result) => void;
  reject: (refusal: Refusal) => void;
}

/** The requests that are held until the rest of the group has caught up, by member id. */
export class Barrier<Result> {
  private readonly waiters = new Map<string, Waiter<Result>>();

  get size(): number {
    return this.waiters.size;
  }

  has(memberId: string): boolean {
    return this.waiters.has(memberId);
  }

  wait(memberId: string): Promise<Result> {
    // A client that gave up on a request sends it again over a new connection.
    if (this.has(memberId)) {
      this.refuse(memberId, new Refusal(ErrorCode.REBALANCE_IN_PROGRESS, 'A later request took its place.'));
    }
    return new Promise((resolve, reject) => this.waiters.set(memberId, { resolve, reject }));
  }

  release(memberId: string, result: Result): void {
    this.waiters.get(memberId)?.resolve(result);
    this.waiters.delete(memberId);
  }

  refuse(memberId: string, refusal: Refusal): void {
    this.waiters.get(memberId)?.reject(refusal);
    this.waiters.delete(memberId);
  }

  refuseAll(refusal: Refusal): void {
    for (const { reject } of this.waiters.values()) reject(refusal);
    this.waiters.clear();
  }
}
