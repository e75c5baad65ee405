import type { Payload } from '../../shared/api/files.ts';
import { visibleText } from './visible-text.ts';

/** More than fits any line of the window. An id may have 32,767 bytes. */
const SHOWN_BYTES = 240;
const encoder = new TextEncoder();

/** The start of an id that a client chose. */
export function namePayload(name: string): Payload {
  const bytes = encoder.encode(name.slice(0, SHOWN_BYTES + 1));
  return { bytes: bytes.subarray(0, SHOWN_BYTES), length: bytes.length };
}

/** The same as plain text, for a title or a label. */
export function nameText(name: string): string {
  if (name === '') return '(empty id)';
  const { bytes, length } = namePayload(name);
  const isCut = bytes.length < length;
  return visibleText(bytes, isCut).reduce((all, { text }) => all + text, '') + (isCut ? '…' : '');
}
