/** Payloads go from bytes to bytes, since making strings of them would be most of a dump's work. */
import { escapeControlCharacters } from '../../../system/logger.ts';
import type { Encoder } from './output.ts';

const BACKSLASH = 0x5c;
const QUOTE = 0x22;
const LINE_FEED = 0x0a;
const ESCAPED_LINE_FEED = Buffer.from('\\n').readUInt16BE();
const HEX_DIGITS = Buffer.from('0123456789abcdef');

function viaString(convert: (bytes: Buffer) => string): Encoder {
  return (bytes, target, at) => at + target.write(convert(bytes), at);
}

export const asHex = viaString((bytes) => bytes.toString('hex'));
export const asBase64 = viaString((bytes) => bytes.toString('base64'));
export const asTerminalText = viaString((bytes) => escapeControlCharacters(bytes.toString()));
/** JSON leaves some control characters as they are, and our escapes are JSON's too. */
export const asTerminalJson = viaString((bytes) =>
  escapeControlCharacters(JSON.stringify(bytes.toString()).slice(1, -1)),
);

export const asTheyAre: Encoder = (bytes, target, at) => {
  target.set(bytes, at);
  return at + bytes.length;
};

/** The inside of a JSON string, from valid UTF-8. */
export const asJson: Encoder = (bytes, target, at) => {
  for (let index = 0, { length } = bytes; index < length; index++) {
    const byte = bytes[index] ?? 0;
    if (byte < 0x20) {
      if (byte !== LINE_FEED) at = writeEscape('u00', byte, target, at);
      else at = target.writeUInt16BE(ESCAPED_LINE_FEED, at);
      continue;
    }
    if (byte === QUOTE || byte === BACKSLASH) target[at++] = BACKSLASH;
    target[at++] = byte;
  }
  return at;
};

/** Printable ASCII stays, and the rest become `\xNN`. */
export const asEscapedBinary: Encoder = (bytes, target, at) => {
  for (let index = 0, { length } = bytes; index < length; index++) {
    const byte = bytes[index] ?? 0;
    if (byte >= 0x20 && byte < 0x7f && byte !== BACKSLASH) target[at++] = byte;
    else at = writeEscape('x', byte, target, at);
  }
  return at;
};

function writeEscape(prefix: string, byte: number, target: Buffer, at: number): number {
  target[at++] = BACKSLASH;
  for (let index = 0; index < prefix.length; index++) target[at++] = prefix.charCodeAt(index);
  target[at++] = HEX_DIGITS[byte >> 4] ?? 0;
  target[at++] = HEX_DIGITS[byte & 15] ?? 0;
  return at;
}
