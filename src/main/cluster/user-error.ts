import { CordwoodError } from '../../shared/errors.ts';
import { ErrorCode } from '../protocol/error-code.ts';
import { Refusal } from '../protocol/refusal.ts';
import { isSystemError } from '../system/disk.ts';

/** A Kafka refusal, or a failing disk, in the form that the window and the CLI show. Other errors pass unchanged. */
export function toUserError(error: unknown): unknown {
  if (isSystemError(error)) return new CordwoodError('folder-unusable', error.message);
  if (!(error instanceof Refusal)) return error;
  if (error.code === ErrorCode.UNKNOWN_TOPIC_OR_PARTITION || error.code === ErrorCode.GROUP_ID_NOT_FOUND) {
    return new CordwoodError('not-found', error.message, error.field);
  }
  return new CordwoodError(error.field === undefined ? 'refused' : 'invalid', error.message, error.field);
}

/** For a `catch` that may pass over a refusal or a failure, and must not hide a bug. */
export function unlessBug<Value>(fallback: Value): (error: unknown) => Value {
  return (error) => {
    if (error instanceof CordwoodError || error instanceof Refusal) return fallback;
    throw error;
  };
}
