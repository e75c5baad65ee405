/** Checks JSON's grammar on the stored bytes, without building a value and at any depth. */
import {
  BACKSLASH,
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  OPEN_ARRAY,
  OPEN_OBJECT,
  QUOTE,
  skipSpace,
} from './json-bytes.ts';

const [MINUS, PLUS, POINT, ZERO] = [45, 43, 46, 48];
const WORDS = new Map(['true', 'false', 'null'].map((word) => [word.charCodeAt(0), Buffer.from(word)]));
const ESCAPE = /^(?:["\\/bfnrt]|u[0-9a-fA-F]{4})/;

/** Whether the bytes start as an object or an array does. */
export function opensJson(bytes: Buffer): boolean {
  const first = bytes[skipSpace(bytes, 0)];
  return first === OPEN_OBJECT || first === OPEN_ARRAY;
}

/** The position of the first byte that JSON does not allow, or -1 if the bytes are one JSON value. */
export function jsonFault(bytes: Buffer): number {
  const closers: number[] = [];
  let at = 0;
  for (;;) {
    at = skipSpace(bytes, at);
    if (closers.at(-1) === CLOSE_OBJECT) {
      at = skipString(bytes, at);
      if (at < 0) return ~at;
      at = skipSpace(bytes, at);
      if (bytes[at] !== COLON) return at;
      at = skipSpace(bytes, at + 1);
    }
    const first = bytes[at];
    if (first === OPEN_OBJECT || first === OPEN_ARRAY) {
      const closer = first === OPEN_OBJECT ? CLOSE_OBJECT : CLOSE_ARRAY;
      closers.push(closer);
      at = skipSpace(bytes, at + 1);
      if (bytes[at] !== closer) continue;
    } else {
      at = first === QUOTE ? skipString(bytes, at) : skipWordOrNumber(bytes, at);
      if (at < 0) return ~at;
      at = skipSpace(bytes, at);
    }
    while (closers.length > 0 && bytes[at] === closers.at(-1)) {
      closers.pop();
      at = skipSpace(bytes, at + 1);
    }
    if (closers.length === 0) return at === bytes.length ? -1 : at;
    if (bytes[at] !== COMMA) return at;
    at++;
  }
}

/** This and the next two give the position after what they skip, or the complement of a fault's. */
function skipString(bytes: Buffer, from: number): number {
  if (bytes[from] !== QUOTE) return ~from;
  for (let at = from + 1; at < bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    if (byte === QUOTE) return at + 1;
    if (byte < 32) return ~at;
    if (byte !== BACKSLASH) continue;
    at++;
    if (bytes[at] !== QUOTE && !ESCAPE.test(bytes.toString('latin1', at, at + 5))) return ~at;
  }
  return ~bytes.length;
}

function skipWordOrNumber(bytes: Buffer, from: number): number {
  const word = WORDS.get(bytes[from] ?? 0);
  if (word) return word.every((byte, index) => bytes[from + index] === byte) ? from + word.length : ~from;
  let at = bytes[from] === MINUS ? from + 1 : from;
  at = bytes[at] === ZERO ? at + 1 : skipDigits(bytes, at);
  if (at >= 0 && bytes[at] === POINT) at = skipDigits(bytes, at + 1);
  if (at < 0 || (bytes[at] !== 101 && bytes[at] !== 69)) return at;
  return skipDigits(bytes, bytes[at + 1] === PLUS || bytes[at + 1] === MINUS ? at + 2 : at + 1);
}

function skipDigits(bytes: Buffer, from: number): number {
  let at = from;
  while ((bytes[at] ?? 0) >= ZERO && (bytes[at] ?? 0) <= ZERO + 9) at++;
  return at > from ? at : ~from;
}
