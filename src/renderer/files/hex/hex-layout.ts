import type { ByteRange } from '../../../shared/api/files.ts';

/** These follow hex.css. */
const CHARACTER_WIDTH = 7.2;
const BYTE_WIDTH = 20 + CHARACTER_WIDTH;
const MARGINS = 42;

export function addressDigits(sizeBytes: number): number {
  return Math.max(4, `${sizeBytes}`.length);
}

/** The longest rows that fit, down to 4 bytes. */
export function bytesPerRow(width: number, sizeBytes: number): number {
  const room = width - MARGINS - addressDigits(sizeBytes) * CHARACTER_WIDTH;
  return [32, 24, 20, 16, 12, 8, 6].find((length) => length * BYTE_WIDTH <= room) ?? 4;
}

export function holds({ start, length }: ByteRange, byte: number): boolean {
  return byte >= start && byte < start + length;
}

export function characterOf(byte: number): string {
  return byte >= 0x20 && byte < 0x7f ? String.fromCharCode(byte) : '·';
}
