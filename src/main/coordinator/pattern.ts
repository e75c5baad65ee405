import type * as Re2 from 're2js';
import { messageOf } from '../../shared/errors.ts';
import { lazyLibrary } from '../format/compression/codec.ts';
import { ErrorCode } from '../protocol/error-code.ts';
import { Refusal } from '../protocol/refusal.ts';
import { quote } from './quote.ts';

const MAX_PATTERN_LENGTH = 10_000;
/** A short pattern can still be huge, since a counted repeat is compiled by copying. */
const MAX_PROGRAM_SIZE = 50_000;

const re2 = lazyLibrary<typeof Re2>('re2js');

/** A test of whole names in RE2's syntax, as in Kafka. Unlike JavaScript's own, it takes linear time. */
export function compilePattern(pattern: string): (name: string) => boolean {
  const refuse = (problem: string): Refusal =>
    new Refusal(ErrorCode.INVALID_REGULAR_EXPRESSION, `The pattern ${quote(pattern)} ${problem}.`);
  if (pattern.length > MAX_PATTERN_LENGTH) throw refuse(`is longer than ${MAX_PATTERN_LENGTH} characters`);
  const { RE2JS, RE2JSException } = re2();
  try {
    const compiled = RE2JS.compile(pattern);
    if (compiled.programSize() > MAX_PROGRAM_SIZE) throw refuse('repeats too much to be compiled');
    return (name) => compiled.matches(name);
  } catch (error) {
    throw error instanceof RE2JSException ? refuse(`is not valid RE2: ${messageOf(error)}`) : error;
  }
}
