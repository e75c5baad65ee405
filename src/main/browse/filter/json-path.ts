/** Finds values in JSON by its bytes, so numbers keep every digit and nothing else is built. */
import { unescapeJson } from '../../../shared/filter/scanner.ts';
import type { Step } from '../../../shared/filter/syntax.ts';
import {
  BACKSLASH,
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

/**
 * Views of every value at a path: a name that is repeated gives several, and so does a name that is asked of an
 * array, which stands for each element's. Text that is not JSON gives what can be made out, and never throws.
 */
export function valuesAt(json: Buffer, path: readonly Step[]): Buffer[] {
  const hasByteOrderMark = json[0] === 0xef && json[1] === 0xbb && json[2] === 0xbf;
  let starts = [skipSpace(json, hasByteOrderMark ? 3 : 0)];
  for (const step of path) {
    // A search runs this for every record, and loops are much quicker than flatMap.
    const found: number[] = [];
    for (const start of starts) {
      if (typeof step === 'string') {
        for (const at of json[start] === OPEN_ARRAY ? elements(json, start) : [start]) {
          addMembers(found, json, at, step);
        }
      } else {
        for (const [index, at] of elements(json, start).entries()) {
          if (index === (step ?? index)) found.push(at);
        }
      }
    }
    starts = found;
  }
  return starts.map((at) => json.subarray(at, skipValue(json, at)));
}

/** What a JSON string holds; null for any other value. */
export function stringIn(json: Buffer): string | null {
  if (json[0] !== QUOTE || json.length < 2 || json.at(-1) !== QUOTE) return null;
  const text = json.toString('utf8', 1, json.length - 1);
  return text.includes('\\') ? unescapeJson(text) : text;
}

function elements(json: Buffer, start: number): number[] {
  const found: number[] = [];
  if (json[start] !== OPEN_ARRAY) return found;
  let at = start;
  do {
    at = skipSpace(json, at + 1);
    if (json[at] === CLOSE_ARRAY) break;
    found.push(at);
    at = skipSpace(json, skipValue(json, at));
  } while (json[at] === COMMA);
  return found;
}

function addMembers(found: number[], json: Buffer, start: number, name: string): void {
  if (json[start] !== OPEN_OBJECT) return;
  let at = start;
  do {
    const nameStart = skipSpace(json, at + 1);
    if (json[nameStart] !== QUOTE) break;
    const nameEnd = passString(json, nameStart);
    at = skipSpace(json, nameEnd);
    if (json[at] !== COLON) break;
    at = skipSpace(json, at + 1);
    if (isName(json, nameStart, nameEnd, name)) found.push(at);
    at = skipSpace(json, skipValue(json, at));
  } while (json[at] === COMMA);
}

/** Most names are plain ASCII and differ at once, which needs no string. */
function isName(json: Buffer, start: number, end: number, name: string): boolean {
  for (let at = start + 1; at < end - 1; at++) {
    const byte = json[at] ?? 0;
    if (byte === BACKSLASH || byte >= 0x80) return stringIn(json.subarray(start, end)) === name;
    if (byte !== name.charCodeAt(at - start - 1)) return false;
  }
  return end - start - 2 === name.length;
}

/** It counts brackets and does not recurse, so any depth will do. */
function skipValue(json: Buffer, start: number): number {
  let depth = 0;
  let at = start;
  while (at < json.length) {
    const byte = json[at] ?? 0;
    const isClosing = byte === CLOSE_ARRAY || byte === CLOSE_OBJECT;
    if (depth === 0 && (isClosing || byte === COMMA || isSpace(byte))) break;
    if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) depth++;
    if (isClosing) depth--;
    at = byte === QUOTE ? passString(json, at) : at + 1;
  }
  return at;
}
