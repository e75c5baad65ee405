import { ErrorCode } from './error-code.ts';

/** A request that Kafka would decline too, with the code that it would use. Never a bug. */
export class Refusal extends Error {
  override readonly name: string = 'Refusal';

  constructor(
    readonly code: ErrorCode,
    message: string,
    /** The argument or setting at fault, for a form to point at. */
    readonly field?: string,
  ) {
    // A stack would cost more than all the rest, and one request may be refused in each of its many parts.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    super(message);
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** Runs one part of a request, so that its refusal becomes that part's answer and spares the rest. */
export function orRefusal<Value>(action: () => Value): Value | Refusal {
  try {
    return action();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}

/** The two fields with which most replies report an outcome. */
export function errorFields(outcome: unknown): { errorCode: ErrorCode; errorMessage: string | null } {
  if (!(outcome instanceof Refusal)) return { errorCode: ErrorCode.NONE, errorMessage: null };
  // A message may quote the request, and must still fit a protocol string.
  return { errorCode: outcome.code, errorMessage: outcome.message.slice(0, 1000) };
}

/** As `orRefusal`, for a part that has to wait. */
export async function awaitOrRefusal<Value>(action: () => Value | Promise<Value>): Promise<Value | Refusal> {
  try {
    return await action();
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
