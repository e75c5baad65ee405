/** The controller confirms a change before the brokers have heard of it, and it is they who answer the next read. */
import { unlessBug } from '../../cluster/user-error.ts';
import { type Clock, delay } from '../../system/clock.ts';
import type { AdminContext } from './context.ts';
import { runningBrokers } from './placement.ts';
import { STRAGGLER_WAIT_MS } from './rounds.ts';

const SETTLING_LIMIT_MS = 5000;
const FIRST_PAUSE_MS = 10;
const MAX_PAUSE_MS = 250;

/** The last try's result, once one is final or the time is up. */
export async function retry<Value>(
  clock: Clock,
  attempt: () => Promise<Value>,
  { isFinal, limitMs, signal }: { isFinal: (value: Value) => boolean; limitMs: number; signal?: AbortSignal },
): Promise<Value> {
  const untilMs = clock.nowMs() + limitMs;
  for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(2 * pauseMs, MAX_PAUSE_MS)) {
    const value = await attempt();
    if (isFinal(value) || signal?.aborted || clock.nowMs() >= untilMs) return value;
    await delay(clock, pauseMs, signal ?? new AbortController().signal);
  }
}

/** Null is every running broker. The change has been made, so one that cannot be asked, or stays behind, is no failure. */
export async function untilBrokersShow(
  { client, clock }: AdminContext,
  brokers: number[] | null,
  shows: (broker: number) => Promise<boolean>,
): Promise<void> {
  const ended = new AbortController();
  const { signal } = ended;
  const waits = (brokers ?? (await runningBrokers(client).catch(unlessBug([])))).map((broker) =>
    retry(clock, () => shows(broker), { isFinal: Boolean, limitMs: SETTLING_LIMIT_MS, signal }),
  );
  const patience = Promise.any(waits).then(
    () => delay(clock, STRAGGLER_WAIT_MS, signal),
    () => {},
  );
  const all = Promise.all(waits.map((wait) => wait.catch(unlessBug(false))));
  await Promise.race([all, patience, delay(clock, SETTLING_LIMIT_MS, signal)]).finally(() => ended.abort());
}
