export type InTurn = <Value>(action: () => Promise<Value> | Value) => Promise<Value>;

/** Runs actions one after another, whether or not those before have failed. */
export function takeTurns(): InTurn {
  let last: Promise<unknown> = Promise.resolve();
  return (action) => {
    const turn = last.then(action);
    last = turn.catch(() => {});
    return turn;
  };
}
