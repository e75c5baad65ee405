import { CordwoodError } from '../../shared/errors.ts';
import { ExitCode } from './exit-code.ts';
import { tell } from './output.ts';

/** By the field that an error or a warning names, the command's flag that changes it. */
export type FieldFlags = Record<string, string>;

/** How every command ends on an error. A bug is thrown on. */
export function fail(error: unknown, flags: FieldFlags = {}): void {
  if (!(error instanceof CordwoodError)) throw error;
  tell(withFlag(error, flags));
  const isAbsent = error.kind === 'damaged' || isNotFound(error);
  process.exitCode = isAbsent ? ExitCode.notFoundOrDamaged : ExitCode.couldNotRun;
}

export function withFlag(
  { message, field = '' }: { message: string; field?: string },
  flags: FieldFlags,
): string {
  return Object.hasOwn(flags, field) ? `${message} See ${flags[field]}.` : message;
}

/** Of a topic, a snapshot or the like. A path that leads to nothing is a bad argument. */
export function isNotFound(error: unknown): error is CordwoodError & { kind: 'not-found' } {
  return error instanceof CordwoodError && error.kind === 'not-found' && error.field !== 'path';
}
