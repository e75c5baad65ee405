import type { Arguments } from '../../../shared/api/calls.ts';
import type { ResetTarget } from '../../../shared/api/groups.ts';
import { CordwoodError } from '../../../shared/errors.ts';
import { parseOffset, parseTime } from '../../../shared/seek-target.ts';
import type { Zone } from '../../text/time.ts';

export type ResetScope = Pick<Arguments<'groups.planReset'>, 'topic' | 'partition'>;

/** Null while the text that it needs is missing. Throws for text that makes no sense. */
export function readTarget(to: ResetTarget['to'], text: string, zone: Zone): ResetTarget | null {
  if (to === 'start' || to === 'end') return { to };
  const trimmed = text.trim();
  if (trimmed === '') return null;
  if (to === 'time') return { to, timestamp: parseTime(text, zone) };
  if (to === 'offset') return { to, offset: parseOffset(text) };
  if (/^[-−+]$/.test(trimmed)) return null;
  try {
    const distance = parseOffset(trimmed.replace(/^[-−+]/, ''));
    return { to: 'shift', by: /^[-−]/.test(trimmed) ? -distance : distance };
  } catch {
    throw new CordwoodError('invalid', `"${text}" is not a shift. Use a whole number, such as 1 or -100.`);
  }
}
