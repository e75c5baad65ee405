import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/**
 * Call this when the process has done its work. An exiting Node waits for V8's compiler thread, which waits
 * for a garbage collection if the heap is at its limit just then, so neither ever goes on
 * (https://github.com/nodejs/node/issues/54918). Collecting first moves the limit out of reach.
 */
export function prepareExit(): void {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc()');
}
