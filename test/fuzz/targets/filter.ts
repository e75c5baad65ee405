/** The filter language, and what a filter then does with harmed JSON. */
import { openDecoder } from '../../../src/main/browse/decode/decoder.ts';
import { Matcher } from '../../../src/main/browse/filter/matcher.ts';
import { sieveFor } from '../../../src/main/browse/filter/sieve.ts';
import { StoredBatch } from '../../../src/main/browse/stored-batch.ts';
import { buildBatch } from '../../../src/main/format/build-batch.ts';
import { describeFilter } from '../../../src/shared/filter/describe.ts';
import { parseFilter } from '../../../src/shared/filter/parse.ts';
import { MAX_FILTER_LENGTH } from '../../../src/shared/limits.ts';
import { browsing } from '../browse.ts';
import { mutateJson, mutateText } from '../mutate.ts';
import { isTaken } from '../refusals.ts';
import type { Target } from '../target.ts';

const TERMS = [
  ['card declined', '/order-\\d/i', 'key:order-7', 'key:order-*', 'value contains mug', 'tombstone'],
  ['value matches /mug$/', 'header.trace-id exists', 'header.trace-id = 7', 'value.note = null'],
  ['value.customer.city = "Lyon"', 'value.items[0].price >= 1.5e2', 'value.items[*].sku != mug'],
  ['value["odd key"] < 2024-05-17T10:41:20.5+02:00', 'time >= 2024-05-17T10:41', 'time = 2024-05-17'],
  ['(partition = 2 and offset < 500)', 'not "retry"', '{"city": "Lyon"}', '"\\u4e2d"'],
].flat();
const WORDS = [
  '(',
  ')',
  '"',
  '/',
  '[',
  ']',
  '.',
  '*',
  ':',
  '=',
  '<',
  '\\',
  ' and ',
  ' or ',
  'not ',
  'e',
  '-',
];
const VALUE =
  '{"customer":{"city":"Lyon"},"note":null,"odd key":"2024-05-17T08:00:00Z","items":[{"sku":"mug","price":150.0},{"price":{"long":5}}]}';

export const filter: Target = {
  name: 'filter',
  casesInRound: 600,
  async open({ random, folder, note }) {
    const decoder = await openDecoder(browsing(folder), 't');
    return {
      feed() {
        const sound = random.sample(TERMS, random.between(1, 3)).join(random.pick([' and ', ' or ']));
        const text = (random.chance(0.8) ? mutateText(random, sound, WORDS) : sound).slice(
          0,
          MAX_FILTER_LENGTH,
        );
        const value = mutateJson(random, VALUE);
        note({ text, value });
        const headers = [{ key: 'trace-id', value: Buffer.from('7') }];
        const record = { timestamp: 0n, key: Buffer.from('order-7'), value: Buffer.from(value), headers };
        const bounds = { topic: 't', partition: 2, from: 0n, until: 9n };
        const batch = new StoredBatch(buildBatch([record]), 'plain', null, bounds);
        return isTaken(() => {
          const parsed = parseFilter(text);
          if (!parsed) return;
          describeFilter(parsed);
          const [sieve, matcher] = [sieveFor(parsed), new Matcher(parsed)];
          // An expression may rightly never finish: Cancel ends its thread.
          if (/\/.*[*+{?|]/s.test(text)) return;
          const isRuledOut = sieve?.(batch, decoder);
          const isMatch = matcher.matches(batch.records()[0]!, decoder);
          if (isRuledOut && isMatch) throw new Error('The sieve rules out a batch that holds a match.');
        });
      },
    };
  },
};
