import { messageOf } from '../../../shared/errors.ts';

/** Why bytes, a text or a schema cannot be read, in a sentence for the user. */
export class DecodeError extends Error {
  /** From the outermost field to the one at fault. */
  readonly path: (string | number)[] = [];

  get sentence(): string {
    const steps = this.path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${shortened(step)}`));
    if (steps.length > 12) steps.splice(6, steps.length - 12, '…');
    return steps.length ? `Field ${steps.join('').replace(/^\./, '')}: ${this.message}` : this.message;
  }
}

/** Does some work on a field or an item, so that a failure names it. */
export function within<Result>(step: string | number, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (error instanceof DecodeError) error.path.unshift(step);
    throw error;
  }
}

/** Null if the input is not what the work takes. */
export function attempt<Result>(work: () => Result): Result | null {
  try {
    return work();
  } catch (error) {
    if (error instanceof DecodeError) return null;
    throw error;
  }
}

export function reasonOf(error: unknown): string {
  if (error instanceof DecodeError) return error.sentence;
  return /call stack/.test(messageOf(error)) ? 'It is nested too deeply.' : messageOf(error);
}

/** A user's text, short enough for a message. */
export function shortened(text: string): string {
  return text.length > 60 ? `${text.slice(0, 60)}…` : text;
}
