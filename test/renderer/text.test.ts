import fc from 'fast-check';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { formatBytes, formatSpan } from '../../src/renderer/text/numbers.ts';
import { formatTime, formatTimeOfDay } from '../../src/renderer/text/time.ts';
import { markOuterSpaces, visibleText } from '../../src/renderer/text/visible-text.ts';
import { MAX_INT64 } from '../../src/shared/offsets.ts';
import { parseTime } from '../../src/shared/seek-target.ts';
import { countOf } from '../../src/shared/text.ts';

afterEach(() => vi.unstubAllEnvs());

describe('visible text', () => {
  const show = (bytes: string | number[], isCut = false) =>
    visibleText(typeof bytes === 'string' ? Buffer.from(bytes) : Uint8Array.from(bytes), isCut)
      .map(({ text, escaped }) => (escaped ? `[${text}]` : text))
      .join('');

  test.each([
    ['plain text in any script', 'héllo 世界 🪵', 'héllo 世界 🪵'],
    ['controls', 'a\r\n\tb\0\x1b', 'a[\\r\\n\\t]b[\\0\\u{1b}]'],
    ['a typed backslash, which is no escape', 'a\\n', 'a\\n'],
    ['a byte order mark and a direction override', '\ufeffa\u202eb', '[\\u{feff}]a[\\u{202e}]b'],
    ['emoji with joiners, selectors and tags', '👩🏽‍💻 ❤️‍🔥 1️⃣ 🏴󠁧󠁢󠁳󠁣󠁴󠁿', '👩🏽‍💻 ❤️‍🔥 1️⃣ 🏴󠁧󠁢󠁳󠁣󠁴󠁿'],
    ['Persian and Hindi with their joiners', 'می\u200cخواهم क्\u200dष', 'می\u200cخواهم क्\u200dष'],
    [
      'the same characters where they shape nothing',
      'a\u200db\ufe0f🪵\u200d',
      'a[\\u{200d}]b[\\u{fe0f}]🪵[\\u{200d}]',
    ],
    ['what passes for a space', 'a\u00a0\u3164\u2800b', 'a[\\u{a0}\\u{3164}\\u{2800}]b'],
    ['stray bytes', [0xff, 0x41, 0x80], '[\\xff]A[\\x80]'],
    ['an overlong form and a surrogate', [0xc0, 0xaf, 0xed, 0xa0, 0x80], '[\\xc0\\xaf\\xed\\xa0\\x80]'],
    ['a character that ends early', [0xe4, 0xb8, 0x41], '[\\xe4\\xb8]A'],
  ])('shows %s', (_name, bytes, shown) => expect(show(bytes)).toBe(shown));

  test('a character split by the end of a preview is not shown as damage', () => {
    expect(show([0x41, 0xe4, 0xb8], true)).toBe('A');
    expect(show([0x41, 0xe4, 0xb8])).toBe('A[\\xe4\\xb8]');
  });

  test.each([
    ['   ', '[···]'],
    [' a b\u3000', '[·]a b[\\u{3000}]'],
  ])('spaces at the ends of %j can be seen', (text, shown) => {
    const pieces = markOuterSpaces(visibleText(Buffer.from(text)), { start: true, end: true });
    expect(pieces.map((piece) => (piece.escaped ? `[${piece.text}]` : piece.text)).join('')).toBe(shown);
  });

  test('no control character ever reaches the screen', () => {
    // Arabic's number signs are format characters too, but can be seen.
    const control = /(?![\u0600-\u0605\u06dd])[\p{Cc}\p{Cf}]/u;
    fc.assert(fc.property(fc.uint8Array(), (bytes) => !control.test(show([...bytes]))));
  });
});

describe('times', () => {
  test('are shown in the chosen zone', () => {
    vi.stubEnv('TZ', 'Asia/Kolkata');
    expect(formatTime(1_700_002_490_000n, 'utc')).toBe('2023-11-14 22:54:50.000');
    expect(formatTime(1_700_002_490_000n, 'local')).toBe('2023-11-15 04:24:50.000');
    expect(formatTimeOfDay(1_700_002_490_000n, 'utc')).toBe('22:54:50.000');
  });

  test('that are no date stay numbers', () => {
    expect(formatTime(-1n, 'utc')).toBe('none');
    expect(formatTime(-2n, 'utc')).toBe('-2 ms');
    expect(formatTimeOfDay(MAX_INT64, 'local')).toBe('9223372036854775807 ms');
  });

  test('can be pasted into the seek field', () => {
    const dates = fc.bigInt({ min: 0n, max: 253_402_214_400_000n });
    fc.assert(fc.property(dates, (time) => parseTime(formatTime(time, 'utc'), 'utc') === time));
  });
});

describe('numbers', () => {
  test.each([
    [0, '0 B'],
    [1023, '1023 B'],
    [12_633, '12.3 KiB'],
    [107_718, '105 KiB'],
    [1024 ** 2 - 1, '1 MiB'],
    [1024 ** 3, '1 GiB'],
  ])('%i bytes are %s', (bytes, text) => expect(formatBytes(bytes)).toBe(text));

  test('keep every digit of a 64-bit offset', () => {
    expect(formatSpan(MAX_INT64 - 1n, MAX_INT64)).toBe('9223372036854775806–9223372036854775807');
    expect(countOf(MAX_INT64, 'record')).toBe('9,223,372,036,854,775,807 records');
    expect(countOf(1n, 'record')).toBe('1 record');
  });
});
