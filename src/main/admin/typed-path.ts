import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { CordwoodError } from '../../shared/errors.ts';

/** A path as it was typed into the window's `field`, where no shell has expanded `~`. */
export function resolveTyped(typed: string, field = 'path'): string {
  if (typed === '') throw new CordwoodError('invalid', 'Give the path of a file or a folder.', field);
  if (typed.includes('\0')) {
    throw new CordwoodError('invalid', 'A path cannot contain a NUL character.', field);
  }
  return resolve(typed.replace(/^~(?=$|[/\\])/, () => homedir()));
}
