import { CordwoodError } from '../../src/shared/errors.ts';

type ErrorClass = abstract new (...parameters: never[]) => Error;

/** The engine's words for a bug, which a broad `catch` may have wrapped in a refusal. */
const ENGINE_WORDS =
  /Cannot read properties|is not a function|is not iterable|Cannot convert|Maximum call stack|Invalid (array|string|typed array) length|Invalid time value|is out of range\. It must|outside buffer bounds/;

export function isDeclared(error: unknown, Declared: ErrorClass = CordwoodError) {
  const isInternal = error instanceof CordwoodError && error.kind === 'internal';
  return error instanceof Declared && !isInternal && !ENGINE_WORDS.test(error.message);
}

/** False if the action is refused in the way that it declares. Any other failure is thrown. */
export async function isTaken(action: () => unknown, Declared?: ErrorClass) {
  try {
    await action();
    return true;
  } catch (error) {
    if (isDeclared(error, Declared)) return false;
    throw error;
  }
}

export function refuseLoggedStack(log: string) {
  if (/(\n|\\u000a) {4}at /.test(log)) throw new Error(`A stack was logged: ${log.slice(-3000)}`);
}
