import type { RecordPart } from '../../../shared/api/records/records.ts';
import type { Order, PayloadField, Test } from '../../../shared/filter/syntax.ts';
import { compareText } from '../../../shared/text.ts';
import { compareDecimals, type Decimal, parseDecimal } from './decimal.ts';
import { instantOf } from './instant.ts';
import { stringIn, valuesAt } from './json-path.ts';
import type { RecordView } from './record-view.ts';
import { storedIntegers } from './stored-integers.ts';
import { isFoundIn, TextFinder } from './text-finder.ts';

type ValueTest = (bytes: Buffer) => boolean;
type Comparison = Extract<Test, { is: 'compared' }>;

const NULL = Buffer.from('null');
const AVRO_BRANCH = /^\{\s*"(boolean|int|long|float|double|bytes|string)"/;

export const ORDERS: Record<Order, (comparison: number) => boolean> = {
  '=': (comparison) => comparison === 0,
  '<': (comparison) => comparison < 0,
  '<=': (comparison) => comparison <= 0,
  '>': (comparison) => comparison > 0,
  '>=': (comparison) => comparison >= 0,
};

/** Where a field has several values, one that passes is enough. `onSeen` is told of a record that has the field. */
export function fieldTest(
  field: PayloadField,
  test: Test,
  onSeen: () => void,
): (view: RecordView) => boolean {
  if (field.part !== 'header' && field.path.length === 0) return wholeTest(field, test);
  const isJson = isInJson(field);
  const passes = valueTest(field, test);
  return (view) => {
    const values = view.values(field);
    if (values.length > 0) onSeen();
    return values.some((value) => {
      if (value === null) return test.is === 'null' || test.is === 'present';
      return passes(value) || (isJson && innerValues(value).some(passes));
    });
  };
}

/** An array's elements, or what an Avro union wraps, as in `{"long": 5}`. */
function innerValues(json: Buffer): Buffer[] {
  const branch = json[0] === 0x7b ? AVRO_BRANCH.exec(json.toString('latin1', 0, 40))?.[1] : undefined;
  return valuesAt(json, [branch ?? null]);
}

function wholeTest(field: PayloadField & { part: RecordPart }, test: Test): (view: RecordView) => boolean {
  const { part } = field;
  if (test.is === 'null') return ({ record }) => record[part] === null;
  if (test.is === 'present') return ({ record }) => record[part] !== null;
  const passes = valueTest(field, test);
  const isEquality = test.is === 'compared' && test.order === '=';
  return (view) => {
    const decoded = view.decoded(part);
    if (!decoded) return false;
    const isHex = decoded.problem === null && (decoded.format === 'hex' || decoded.format === 'uuid');
    if (isEquality && isHex && decoded.text.toString() === test.operand.toLowerCase()) return true;
    // The stored bytes of a number have no order as text.
    return test.is === 'compared' && !isEquality ? passes(decoded.text) : view.forms(part).some(passes);
  };
}

function valueTest(field: PayloadField, test: Test): ValueTest {
  switch (test.is) {
    case 'present':
      return () => true;
    case 'null':
      return (bytes) => isInJson(field) && bytes.equals(NULL);
    case 'containing': {
      const finder = new TextFinder(test.text);
      return (bytes) => finder.isIn(bytes);
    }
    case 'matching':
      return (bytes) => isFoundIn(stringIn(bytes) ?? bytes.toString(), test.pattern);
    case 'compared':
      return comparison(field, test);
  }
}

/** Numbers are often sent as strings, so that they keep their digits: 7 equals "7" either way round. */
function comparison(field: PayloadField, test: Comparison): ValueTest {
  const { order, operand } = test;
  const isJson = isInJson(field);
  const holds = ORDERS[order];
  const number = numberIn(field, test);
  const isExact = order === '=' && !isJson;
  const exactForms = isExact ? [Buffer.from(operand), ...storedIntegers(operand)] : [];
  const instant = isExact ? null : instantOf(operand);
  return (bytes) => {
    const string = stringIn(bytes);
    if (isJson && string === null && bytes.equals(NULL)) return false;
    for (const form of exactForms) if (bytes.equals(form)) return true;
    const text = string ?? bytes.toString();
    const time = instant === null ? null : instantOf(text);
    if (instant !== null && time !== null) return holds(Number(time - instant));
    const bound = number ?? (order !== '=' && isJson && string === null ? parseDecimal(operand) : null);
    if (!bound) return holds(compareText(text, operand));
    const value = parseDecimal(text);
    return value !== null && holds(compareDecimals(value, bound));
  };
}

/** The operand, if it is to be compared as a number. Outside JSON, equality is of text: 007 and 7 are two keys. */
export function numberIn(field: PayloadField, { order, operand, isQuoted }: Comparison): Decimal | null {
  return !isQuoted && (isInJson(field) || order !== '=') ? parseDecimal(operand) : null;
}

function isInJson(field: PayloadField): boolean {
  return field.part !== 'header' && field.path.length > 0;
}
