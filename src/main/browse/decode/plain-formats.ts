/** The formats that need no schema, both ways. */
import { isUtf8 } from 'node:buffer';
import type { RecordFormat } from '../../../shared/api/records/records.ts';
import { countOf } from '../../../shared/text.ts';
import { DecodeError, shortened } from './decode-error.ts';
import { jsonFault } from './json-syntax.ts';
import { floatBytes, floatText, parseScaled, readSigned, signedBytes } from './numbers.ts';

export type PlainFormat = Exclude<RecordFormat, 'avro' | 'protobuf'>;

interface PlainCodec {
  /** Gives UTF-8. */
  read(bytes: Buffer): Buffer;
  /** `sizeBytes` is a wish, which only numbers heed. */
  write(text: string, sizeBytes?: number): Buffer;
}

const INTEGER_SIZES = [1, 2, 4, 8];

export const PLAIN_FORMATS: Record<PlainFormat, PlainCodec> = {
  text: { read: (bytes) => bytes, write: (text) => Buffer.from(text) },
  json: { read: checkedJson, write: (text) => checkedJson(Buffer.from(text)) },
  hex: { read: (bytes) => Buffer.from(bytes.toString('hex'), 'latin1'), write: parseHex },
  int: {
    read(bytes) {
      checkSize(bytes, INTEGER_SIZES, 'An integer has 1, 2, 4 or 8 bytes');
      return Buffer.from(String(readSigned(bytes)));
    },
    write: (text, sizeBytes = 8) =>
      signedBytes(parseScaled(text.trim(), 0), INTEGER_SIZES.includes(sizeBytes) ? sizeBytes : 8),
  },
  double: {
    read(bytes) {
      checkSize(bytes, [4, 8], 'A double has 8 bytes, or 4 as a float');
      return Buffer.from(
        floatText(bytes.length === 4 ? bytes.readFloatBE() : bytes.readDoubleBE(), bytes.length),
      );
    },
    write: (text, sizeBytes) => floatBytes(text.trim(), sizeBytes === 4 ? 4 : 8),
  },
  uuid: { read: (bytes) => Buffer.from(uuidText(bytes)), write: (text) => parseUuid(text.trim()) },
};

function checkSize(bytes: Buffer, sizes: number[], rule: string): void {
  if (!sizes.includes(bytes.length)) {
    throw new DecodeError(`${rule}, but this has ${countOf(bytes.length, 'byte')}.`);
  }
}

export function checkedJson(bytes: Buffer): Buffer {
  const fault = jsonFault(bytes);
  if (fault >= bytes.length) throw new DecodeError('This is not JSON: it ends too soon.');
  if (fault >= 0) {
    const found = JSON.stringify(bytes.toString('utf8', fault, fault + 12));
    throw new DecodeError(`This is not JSON from byte ${fault}, where it has ${found}.`);
  }
  if (!isUtf8(bytes)) throw new DecodeError('This is not JSON: it holds bytes that are not UTF-8.');
  return bytes;
}

/** Also as other tools print it: with spaces, colons, commas, 0x or \x. */
export function parseHex(text: string): Buffer {
  const groups = text.split(/(?:[\s:,]|\\x|\b0x)+/i);
  for (const group of groups) {
    const stray = /[^0-9a-f]/iu.exec(group)?.[0];
    if (stray) throw new DecodeError(`"${stray}" is not a hex digit.`);
    if (group.length % 2) {
      throw new DecodeError(`Hex has two digits for each byte, unlike "${shortened(group)}".`);
    }
  }
  return Buffer.from(groups.join(''), 'hex');
}

export function uuidText(bytes: Buffer): string {
  checkSize(bytes, [16], 'A UUID has 16 bytes');
  return bytes.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

export function parseUuid(text: string): Buffer {
  const digits = text.replaceAll('-', '');
  if (/^[0-9a-f]{32}$/i.test(digits)) return Buffer.from(digits, 'hex');
  throw new DecodeError(`"${shortened(text)}" is not a UUID, which has 32 hex digits.`);
}
