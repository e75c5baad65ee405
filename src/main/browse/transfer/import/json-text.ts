/** JSON is cut up as text, since parsing it and printing it again would round numbers and reorder fields. */
import { BACKSLASH, COMMA, QUOTE } from '../../decode/json-bytes.ts';
import { jsonFault } from '../../decode/json-syntax.ts';
import { countLineEnds, type Splitter, type TextItem } from './lines.ts';
import { badLine, excerpt, MAX_ITEM_LENGTH, tooLong } from './problems.ts';

const SPACES = /[ \t\r\n]*/y;
const SPACE = 0x20;
/** Clearing this bit makes a brace its bracket. */
const BRACE_BIT = 0x20;
const OPENING = 0x5b;
const CLOSING = 0x5d;

/** Finds where one value ends, across pieces. Whether it is sound is for `parseItem` to say. */
class ValueScanner {
  private depth = 0;
  private isInString = false;
  private isEscaped = false;

  /** -1 if it goes on past the text. */
  endIn(text: string, from: number): number {
    for (let at = from; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (this.isEscaped) this.isEscaped = false;
      else if (this.isInString) {
        // No string holds a line end, so one that was left open does not swallow the file.
        if (code < SPACE) return at + 1;
        this.isEscaped = code === BACKSLASH;
        this.isInString = code !== QUOTE;
        if (!this.isInString && this.depth === 0) return at + 1;
      } else if (code === QUOTE) this.isInString = true;
      else if ((code & ~BRACE_BIT) === OPENING) this.depth++;
      else if ((code & ~BRACE_BIT) === CLOSING) {
        if (this.depth === 0) return at;
        if (--this.depth === 0) return at + 1;
      } else if (this.depth === 0 && (code === COMMA || code <= SPACE)) return at;
    }
    return -1;
  }
}

/** What may come next outside an item. A `sequence` is values that follow one another without an array. */
type Expected = 'start' | 'first' | 'element' | 'comma' | 'nothing' | 'sequence';

/** The elements of an array, or else the values that follow one another. */
export function valueSplitter(): Splitter<TextItem> {
  let expected: Expected = 'start';
  let line = 1;
  let item: { scanner: ValueScanner; text: string } | null = null;

  /** False if the character starts an item. */
  function takesPunctuation(character: string): boolean {
    if (expected === 'start' && character === '[') expected = 'first';
    else if (expected === 'comma' && character === ',') expected = 'element';
    else if ((expected === 'comma' || expected === 'first') && character === ']') expected = 'nothing';
    else return false;
    return true;
  }

  function checkItemMayStart(rest: string): void {
    if (/^(\/[/*]|#|```)/.test(rest)) throw unsound({ line, text: rest });
    if (expected === 'nothing') {
      throw badLine(
        line,
        `${excerpt(rest)} follows the array's end. Remove it, or read the file as plain lines.`,
        'format',
      );
    }
    if (expected === 'comma') {
      throw badLine(line, `A comma or the closing ] is missing before ${excerpt(rest)}.`);
    }
    if (expected === 'element' && rest.startsWith(']')) {
      throw badLine(line, 'A comma follows the last element, which JSON does not allow. Remove it.');
    }
    if (/^[,\]}]/.test(rest)) throw badLine(line, `A value is missing before ${excerpt(rest)}.`);
    expected = expected === 'start' || expected === 'sequence' ? 'sequence' : 'comma';
  }

  return {
    *add(piece) {
      for (let at = 0; at < piece.length;) {
        if (!item) {
          SPACES.lastIndex = at;
          const start = at + (SPACES.exec(piece)?.[0].length ?? 0);
          line += countLineEnds(piece.slice(at, start));
          at = start + 1;
          if (start === piece.length || takesPunctuation(piece.charAt(start))) continue;
          checkItemMayStart(piece.slice(start));
          item = { scanner: new ValueScanner(), text: '' };
          at = start;
        }
        const end = item.scanner.endIn(piece, at);
        // A control character ends a value before it has begun, and is then the item at fault.
        const until = end < 0 ? piece.length : Math.max(end, item.text ? at : at + 1);
        item.text += piece.slice(at, until);
        at = until;
        if (item.text.length > MAX_ITEM_LENGTH) throw tooLong(line);
        if (end < 0) return;
        yield { line, text: item.text };
        line += countLineEnds(item.text);
        item = null;
      }
    },
    *end() {
      if (item) yield { line, text: item.text };
      if (expected === 'first' || expected === 'element' || expected === 'comma') {
        throw badLine(line, 'The file ends before its array does. It may have been cut short.');
      }
    },
  };
}

/** Its numbers may be rounded. */
export function parseItem({ line, text }: TextItem): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw unsound({ line, text });
  }
}

/** The item's bytes, if they are sound JSON. */
export function checkedBytes(item: TextItem): Buffer {
  const bytes = Buffer.from(item.text.trim());
  if (jsonFault(bytes) < 0) return bytes;
  throw unsound(item);
}

/** An element's indents and line ends belong to its file. It works in place, on sound JSON. */
export function withoutSpaces(json: Buffer): Buffer {
  let length = 0;
  let isInString = false;
  let isEscaped = false;
  for (let at = 0; at < json.length; at++) {
    const byte = json[at] ?? 0;
    if (isInString || byte > SPACE) json[length++] = byte;
    if (byte === QUOTE && !isEscaped) isInString = !isInString;
    isEscaped = byte === BACKSLASH && !isEscaped;
  }
  return json.subarray(0, length);
}

function unsound({ line, text }: TextItem): Error {
  if (/^\s*(```|~~~)/.test(text)) return badLine(line, 'It is a Markdown code fence. Remove the fences.');
  const bytes = Buffer.from(text);
  const at = jsonFault(bytes);
  const before = bytes.toString('utf8', 0, at);
  const [rest = ''] = bytes.toString('utf8', at, at + 200).split(/[\r\n]/);
  const place = before.trim() ? `after ${excerpt(before.trimEnd().slice(-30))}` : 'at the start';
  const faultLine = line + countLineEnds(before);
  if (/^(\/[/*]|#)/.test(rest)) return badLine(faultLine, 'JSON allows no comment. Remove it.');
  if (/^,\s*$/.test(rest) || (/^[\]}]/.test(rest) && before.trimEnd().endsWith(','))) {
    return badLine(
      faultLine,
      'JSON allows no comma after a last item, nor at the end of a whole value. Remove it.',
    );
  }
  const cause = rest ? `JSON does not allow ${excerpt(rest)} ${place}` : `The JSON breaks off ${place}`;
  return badLine(faultLine, `${cause}. Mend it, or read the file as plain lines.`, 'format');
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
