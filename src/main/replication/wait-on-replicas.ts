import type { Clock } from '../system/clock.ts';
import type { Replica } from './replica.ts';

export interface Wait {
  clock: Clock;
  timeoutMs: number;
  signal?: AbortSignal;
}

/** Parks a request until `isReady` holds after a change to one of the replicas, its time is up, or it is aborted. */
export function waitOnReplicas(
  replicas: readonly Replica[],
  isReady: () => boolean,
  { clock, timeoutMs, signal }: Wait,
): Promise<void> {
  if (signal?.aborted) return Promise.resolve();
  return new Promise((resolve, reject) => {
    let checking = false;
    let finished = false;
    const finish = (): void => {
      finished = true;
      for (const cancel of cancels) cancel();
      signal?.removeEventListener('abort', finish);
      resolve();
    };
    // Looking afterwards, not during the change, costs one check for a request that touched many partitions.
    const check = (): void => {
      if (checking) return;
      checking = true;
      queueMicrotask(() => {
        checking = false;
        try {
          if (!finished && isReady()) finish();
        } catch (error) {
          reject(error);
          finish();
        }
      });
    };
    const cancels = [clock.after(timeoutMs, finish), ...replicas.map((replica) => replica.watch(check))];
    signal?.addEventListener('abort', finish);
  });
}
