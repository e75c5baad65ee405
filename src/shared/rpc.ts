import { type BirpcReturn, createBirpc } from 'birpc';
import { CordwoodError, type ErrorData, fromErrorData, toErrorData } from './errors.ts';

/** Carries structured-cloneable messages in order: a MessagePort, Electron's IPC or a WebSocket. */
export interface Pipe {
  send(message: unknown): void;
  onMessage(listener: (message: unknown) => void): void;
}

/** The other side's functions, each returning a promise. `$close` rejects what is still pending. */
export type Remote<Functions extends object> = BirpcReturn<Functions, object>;

interface Envelope {
  /** birpc's slot for a thrown error. */
  e?: unknown;
}

/**
 * Offers `functions` to the other end of `pipe`, and returns that end's. Errors travel as data, after
 * `explain` has had the chance to put them in the user's words.
 */
export function openRpc<Functions extends object>(
  pipe: Pipe,
  functions: object,
  explain = (error: unknown): unknown => error,
): Remote<Functions> {
  return createBirpc<Functions, object>(functions, {
    post: (message: unknown) => pipe.send(message),
    on: (listener) => pipe.onMessage(listener),
    serialize: (message: Envelope) =>
      message.e ? { ...message, e: toErrorData(explain(message.e)) } : message,
    deserialize: readEnvelope,
    // Inherited members such as `constructor` are not on offer.
    resolver: (name, found) => (Object.hasOwn(functions, name) ? found : undefined),
    timeout: -1,
  });
}

function readEnvelope(message: unknown): object {
  if (typeof message !== 'object' || message === null) return {};
  const { e: error, t: type, m: method } = message as { e?: ErrorData; t?: unknown; m?: unknown };
  // birpc looks the name up outside its error handling.
  if (type === 'q' && typeof method !== 'string') return {};
  return error ? { ...message, e: fromErrorData(error) } : message;
}

export function connectionLost(message: string): CordwoodError {
  return new CordwoodError('not-running', message);
}
