import { expect, test } from 'vitest';
import { settingInWords, withoutUnit } from '../../src/renderer/configs/units.ts';

test.each([
  ['retention.ms', '604800000', '7 days'],
  ['retention.bytes', '-1', 'no limit'],
  ['flush.ms', '9223372036854775807', 'no limit'],
  ['segment.bytes', '1073741824', '1 GiB'],
  ['log.retention.hours', '168', '7 days'],
  ['log.retention.ms', null, null],
  ['segment.jitter.ms', '0', null],
])('%s=%s reads as %s', (name, value, words) => expect(settingInWords(name, value)).toBe(words));

test.each([
  ['retention.ms', ' 7 Days ', '604800000'],
  ['retention.ms', '1.5h', '5400000'],
  ['retention.ms', '10m', '600000'],
  ['retention.ms', '9223372036854775807 ms', '9223372036854775807'],
  ['retention.ms', '-1', '-1'],
  ['retention.ms', '1 GiB', '1 GiB'],
  ['segment.bytes', '1.5 GiB', '1610612736'],
  ['segment.bytes', '2MB', '2000000'],
  ['segment.bytes', '10m', '10m'],
  ['flush.messages', '5 s', '5 s'],
])('%s typed as "%s" is sent as %s', (name, text, sent) => expect(withoutUnit(name, text)).toBe(sent));
