import { formatHex } from './numbers.ts';

export interface TextPiece {
  text: string;
  /** It stands for something that cannot be shown as it is. */
  escaped: boolean;
}

const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
/** Controls, and characters that are invisible or that reorder the text around them. */
const HIDDEN = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u;
const NAMED: Record<string, string> = { '\0': '\\0', '\t': '\\t', '\n': '\\n', '\r': '\\r' };

function sequenceLength(lead: number): number {
  if (lead < 0xc2 || lead > 0xf4) return 1;
  if (lead < 0xe0) return 2;
  return lead < 0xf0 ? 3 : 4;
}

function decode(bytes: Uint8Array): string | null {
  try {
    return decoder.decode(bytes);
  } catch {
    return null;
  }
}

/** Bytes as text in which nothing hides. `isCut` says that a last, partial character is not an error. */
export function visibleText(bytes: Uint8Array, isCut = false): TextPiece[] {
  const pieces: TextPiece[] = [];
  function add(text: string, escaped: boolean): void {
    const last = pieces.at(-1);
    if (last?.escaped === escaped) last.text += text;
    else pieces.push({ text, escaped });
  }

  for (let position = 0; position < bytes.length;) {
    const lead = bytes[position] ?? 0;
    const end = position + sequenceLength(lead);
    if (isCut && end > bytes.length) break;
    const character = decode(bytes.subarray(position, end));
    if (character === null) add(`\\x${formatHex(lead, 2)}`, true);
    else if (!HIDDEN.test(character)) add(character, false);
    else add(NAMED[character] ?? `\\u{${formatHex(character.codePointAt(0) ?? 0, 2)}}`, true);
    position = character === null ? position + 1 : end;
  }
  return pieces;
}
