import { FormatError } from '../format/format-error.ts';
import { ErrorCode } from '../protocol/error-code.ts';
import { Refusal } from '../protocol/refusal.ts';
import { isSystemError } from '../system/disk.ts';

/** Turns a failing disk or a damaged file into Kafka's answer for it. Other errors pass unchanged. */
export function storageRefusal(error: unknown, subject: string): unknown {
  if (error instanceof FormatError) {
    return new Refusal(ErrorCode.CORRUPT_MESSAGE, `${subject} is damaged: ${error.message}.`);
  }
  if (isSystemError(error)) {
    return new Refusal(ErrorCode.KAFKA_STORAGE_ERROR, `${subject} cannot use its files: ${error.message}.`);
  }
  return error;
}
