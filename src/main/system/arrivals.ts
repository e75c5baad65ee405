/**
 * Node accepts one connection for each turn of its event loop, and a turn that serves hundreds of busy clients
 * is long. A crowd of newcomers would time out in the kernel's queue, and consumers among them would drop out of
 * their groups. So requests wait while connections keep arriving, which makes those turns short.
 *
 * There is one event loop for all the brokers of a thread, and hence one such gate.
 */

/** After this many turns, requests get one, so that a stream of connections cannot starve them. */
const MAX_TURNS = 128;

let waiting: Set<() => void> | null = null;
let hasArrived = false;

export function noteArrival(): void {
  hasArrived = true;
  if (waiting) return;
  waiting = new Set();
  setImmediate(endTurn, 1);
}

/** While connections are arriving, returns true and calls `resume` once they have stopped. */
export function waitForArrivals(resume: () => void): boolean {
  waiting?.add(resume);
  return waiting !== null;
}

function endTurn(turn: number): void {
  const mayBeMore = hasArrived && turn < MAX_TURNS;
  hasArrived = false;
  if (mayBeMore) return void setImmediate(endTurn, turn + 1);
  const resumed = waiting!;
  waiting = null;
  for (const resume of resumed) resume();
}
