import { expect, test } from 'vitest';
import { partitionRuns } from '../../src/renderer/groups/assignment-text.ts';
import { lagSteps } from '../../src/renderer/groups/lag-steps.ts';
import { readTarget } from '../../src/renderer/groups/reset/reset-form.ts';
import { nameText } from '../../src/renderer/text/client-name.ts';

test('partitions are written as runs', () => {
  expect(partitionRuns([10, 0, 2, 1, 7, 9, 1])).toBe('0–2, 7, 9–10');
});

test('a long id is cut between characters, and nothing in one hides', () => {
  expect(nameText(`a${'🪵'.repeat(8000)}`)).toBe(`a${'🪵'.repeat(59)}…`);
  expect(nameText('a\n\u202e')).toBe('a\\n\\u{202e}');
  expect(nameText('')).toBe('(empty id)');
});

test('a shift takes a sign, and waits for its digits', () => {
  const shift = (text: string) => readTarget('shift', text, 'utc');
  expect(['1', '+1,000', ' -25'].map(shift)).toEqual([1n, 1000n, -25n].map((by) => ({ to: 'shift', by })));
  expect(['', '-'].map(shift)).toEqual([null, null]);
  for (const text of ['--1', '1.5', '9223372036854775808']) {
    expect(() => shift(text)).toThrow('is not a shift');
  }
});

test('the lag plot holds each figure until the next, and the last until now', () => {
  const history = [
    { timeMs: 0, lag: 40n },
    { timeMs: 15_000, lag: 10n },
  ];
  expect(lagSteps(history, 30_000)).toEqual({
    spanMs: 60_000,
    peak: 40n,
    corners: [
      { x: 0.5, y: 1 },
      { x: 0.75, y: 1 },
      { x: 0.75, y: 0.25 },
      { x: 1, y: 0.25 },
    ],
  });
  expect(lagSteps(history, 400_000)).toMatchObject({ spanMs: 300_000, peak: 10n });
});
