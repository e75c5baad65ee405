import { expect, test } from 'vitest';
import { parseOffset, parseTime } from '../../src/shared/seek-target.ts';

test.each(['2490', ' 2490 ', '2,490', '2_490', '0002490'])('"%s" is offset 2490', (text) => {
  expect(parseOffset(text)).toBe(2490n);
});

test.each(['', '-1', '24,90', '2.490', '1e3', '0x10', '9223372036854775808'])(
  '"%s" is not an offset',
  (text) => {
    expect(() => parseOffset(text)).toThrow('is not an offset');
  },
);

test.each([
  '1700002490000',
  '2023-11-14T22:54:50Z',
  '2023-11-14 22:54:50',
  '2023-11-14 22:54:50,000 UTC',
  '2023-11-15T4:24:50.000999+0530',
  '2023-11-14T17:54:50-05',
])('"%s" is the time of offset 2490', (text) => expect(parseTime(text, 'utc')).toBe(1_700_002_490_000n));

test.each(['01/02/2024', '2023-02-30', '2023-13-01', '2023-11-14T25:00', '1969-12-31', 'yesterday'])(
  '"%s" is not a time',
  (text) => {
    expect(() => parseTime(text, 'utc')).toThrow('is not a time');
  },
);
