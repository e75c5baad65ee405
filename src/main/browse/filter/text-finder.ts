import { CordwoodError } from '../../../shared/errors.ts';
import { escapePattern } from '../../../shared/filter/conditions.ts';
import { unescapeJson } from '../../../shared/filter/scanner.ts';
import { anySequence, type Pattern } from './sequence-pattern.ts';

/** JSON in a string of JSON in a string of JSON. */
const MAX_ESCAPINGS = 3;
const JSON_SPACE = '[ \\t\\r\\n]*';
const SHORT_ESCAPES = Object.entries({ '"': '"', '/': '/', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' });

/** Tries the text as it is, and with JSON's escapes undone. */
export function isFoundIn(text: string, pattern: Pattern): boolean {
  for (let form = text, escapings = 0; !matches(form, pattern); escapings++) {
    const plainer = escapings < MAX_ESCAPINGS && form.includes('\\') ? unescapeJson(form) : form;
    if (plainer.length === form.length) return false;
    form = plainer;
  }
  return true;
}

/** V8 compiles an expression at its first use, and may run out of stack then, or on a long text. */
function matches(text: string, pattern: Pattern): boolean {
  try {
    return pattern.test(text);
  } catch {
    throw new CordwoodError('invalid', 'The expression is too complex to run. Simplify it.', 'filter');
  }
}

/** Finds a text whatever its case, its Unicode form and, if it is a piece of JSON, its layout. */
export class TextFinder {
  private readonly pattern: Pattern;
  /** Without the `u` flag, nothing else folds to ASCII. So ASCII is found as well in Latin-1, which is a mere copy. */
  private readonly encoding: 'latin1' | 'utf8';
  /** The escapes that could stand for a character of a match. Null if a match may depend on where bytes are cut. */
  private readonly escapes: RegExp | null;

  constructor(text: string) {
    const forms = new Set(
      [text, unescapeJson(text)].flatMap((form) => [form, form.normalize('NFC'), form.normalize('NFD')]),
    );
    const isJson = /["{[]/.test(text);
    const isAscii = !/[\u0080-\uffff]/.test([...forms].join(''));
    this.encoding = isAscii ? 'latin1' : 'utf8';
    this.pattern = anySequence([...forms].map(isJson ? inAnyLayout : atomsOf), isAscii ? 'i' : 'iu');

    const letters = SHORT_ESCAPES.flatMap(([letter, meant]) =>
      text.includes(meant) || (isJson && meant < ' ') ? letter : [],
    );
    const escapes = `\\\\(?:${[isAscii ? 'u00[0-7]' : 'u', ...letters].join('|')})`;
    this.escapes = /[\\\ufffd]/.test(text) ? null : new RegExp(escapes, 'y');
  }

  isIn(bytes: Buffer): boolean {
    return isFoundIn(bytes.toString(this.encoding), this.pattern);
  }

  /**
   * False only if `isIn` is false for every slice of the bytes. A match in a slice either stands in the bytes as it
   * is, or holds a character that an escape made; and however often that was escaped, its end is in the bytes.
   */
  mayBeInSliceOf(bytes: Buffer): boolean {
    const { escapes } = this;
    if (!escapes) return true;
    const text = bytes.toString(this.encoding);
    for (let at = text.indexOf('\\'); at >= 0; at = text.indexOf('\\', at + 1)) {
      escapes.lastIndex = at;
      if (escapes.test(text)) return true;
    }
    return this.pattern.test(text);
  }
}

/** What was copied from a pretty-printed record must find the compact one, and the reverse. */
function inAnyLayout(json: string): string[] {
  const pieces = json.split(/([{}[\]:,])/).map((piece) => piece.replace(/^[ \t\r\n]+|[ \t\r\n]+$/g, ''));
  return pieces
    .filter(Boolean)
    .flatMap((piece) => [JSON_SPACE, ...atomsOf(piece)])
    .slice(1);
}

function atomsOf(text: string): string[] {
  return Array.from(text, escapePattern);
}
