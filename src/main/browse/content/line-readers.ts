/** Texts cut into lines. A reader's state is a few numbers, so a copy of it is a place to resume from. */
import type { Line, TokenKind } from '../../../shared/api/records/content.ts';
import {
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  isSpace,
  OPEN_ARRAY,
  OPEN_OBJECT,
  passString,
  QUOTE,
  skipSpace,
} from '../decode/json-bytes.ts';
import { fitText } from './fit-text.ts';

export interface LineReader {
  isDone(): boolean;
  /** Passes one line, and fills in `line` if there is one to fill. */
  read(line?: Line): void;
  copy(): LineReader;
}

function addSpan(line: Line, kind: TokenKind, bytes: Uint8Array): void {
  // A view would take its whole buffer to the other thread.
  line.spans.push({ kind, bytes: new Uint8Array(bytes) });
}

export class TextLines implements LineReader {
  constructor(
    private readonly text: Uint8Array,
    private readonly columns: number,
    private position = 0,
  ) {}

  isDone(): boolean {
    return this.position >= this.text.length;
  }

  read(line?: Line): void {
    const { text, position } = this;
    this.position = fitText(text, position, text.length, this.columns).end;
    if (line) addSpan(line, 'plain', text.subarray(position, this.position));
  }

  copy(): LineReader {
    return new TextLines(this.text, this.columns, this.position);
  }
}

const SPACE = Uint8Array.of(0x20);
const INDENT = 2;
/** Deeper levels stand at the same place. */
const MAX_INDENT = 40;

const isOpening = (byte = 0): boolean => byte === OPEN_ARRAY || byte === OPEN_OBJECT;
const isClosing = (byte = 0): boolean => byte === CLOSE_ARRAY || byte === CLOSE_OBJECT;
const isPunctuation = (byte = 0): boolean =>
  byte === COMMA || byte === COLON || isOpening(byte) || isClosing(byte);

interface JsonPlace {
  /** In the current token, which a line may have cut. */
  position: number;
  tokenEnd: number;
  kind: TokenKind;
  depth: number;
}

/**
 * Indents JSON without parsing it: tokens are copied as they stand, so numbers keep their digits, and names
 * their order and repeats. It keeps a depth and no stack, so nesting costs nothing.
 */
export class JsonLines implements LineReader {
  private readonly at: JsonPlace;

  constructor(
    private readonly text: Uint8Array,
    private readonly columns: number,
    at?: JsonPlace,
  ) {
    this.at = at ?? { position: 0, tokenEnd: 0, kind: 'plain', depth: 0 };
    if (!at) this.nextToken();
  }

  isDone(): boolean {
    return this.at.position >= this.text.length;
  }

  read(line?: Line): void {
    const { text, columns } = this;
    const indent = Math.min(this.at.depth * INDENT, MAX_INDENT, Math.floor(columns / 3));
    if (line) line.indent = indent;
    for (let used = indent; !this.isDone();) {
      const { position, tokenEnd, kind } = this.at;
      const { end, width } = fitText(text, position, tokenEnd, columns - used);
      // A number reads better whole, on a line of its own.
      if (end < tokenEnd && used > indent && (end === position || kind === 'number')) return;
      if (line) addSpan(line, kind, text.subarray(position, end));
      this.at.position = end;
      if (end < tokenEnd) return;
      used += width;

      const mark = kind === 'plain' ? text[position] : undefined;
      this.nextToken();
      if (mark === COLON) {
        if (line) addSpan(line, 'plain', SPACE);
        used++;
      }
      const change = Number(isOpening(mark)) - Number(isClosing(text[this.at.position]));
      this.at.depth = Math.max(0, this.at.depth + change);
      if (change !== 0 || mark === COMMA) return;
    }
  }

  copy(): LineReader {
    return new JsonLines(this.text, this.columns, { ...this.at });
  }

  private nextToken(): void {
    const { text } = this;
    const start = skipSpace(text, this.at.tokenEnd);
    const first = text[start] ?? 0;
    let end = start + 1;
    if (first === QUOTE) {
      end = passString(text, start);
      this.at.kind = text[skipSpace(text, end)] === COLON ? 'name' : 'string';
    } else if (isPunctuation(first)) {
      this.at.kind = 'plain';
    } else {
      while (end < text.length && !isPunctuation(text[end]) && !isSpace(text[end])) end++;
      this.at.kind = first === 0x2d || (first >= 0x30 && first <= 0x39) ? 'number' : 'literal';
    }
    this.at.position = start;
    this.at.tokenEnd = end;
  }
}
