/** Lays a decoded record out as rows of the field tree. */
import type { DecodedFields, DecodedRecord, DecodedValue } from '../../shared/api/decoded.ts';
import type { Field, FieldValue } from '../../shared/api/files.ts';
import { PAYLOAD_PREVIEW_BYTES } from '../../shared/limits.ts';
import { countOf } from '../../shared/text.ts';
import { toPayload } from './payload.ts';

/** For the key, and as many for the value. */
const MAX_ROWS = 1000;
const MAX_LISTED_NUMBERS = 100;
const MAX_SUMMARY_LENGTH = 200;
const TIME_FIELD = /(timestamp|timestampMs|TimeMs)$/i;
/** In order of how well they tell one record from the next. */
const TELLING_FIELDS = [
  'group',
  'groupId',
  'transactionalId',
  'topic',
  'resourceName',
  'name',
  'partition',
  'partitionId',
  'brokerId',
  'leaderId',
];

/** The rows that go beneath a record's `key` or `value` field. */
export function decodedFields(decoded: DecodedRecord, { name: part, start, length }: Field): Field[] {
  const rows: Field[] = [];
  const add = (name: string, value: FieldValue, depth: number): void => {
    if (rows.length < MAX_ROWS) rows.push({ name, start, length, value, depth });
    else rows[MAX_ROWS] = { name: '…', start, length, value: text('the hex pane has the rest'), depth: 1 };
  };
  const visit = (fields: DecodedFields | DecodedValue[], depth: number): void => {
    for (const [key, value] of Object.entries(fields)) {
      if (rows.length > MAX_ROWS) return;
      const name = Array.isArray(fields) ? `[${key}]` : key;
      const leaf = leafOf(name, value);
      add(name, leaf ?? text(Array.isArray(value) ? countOf(value.length, 'item') : ''), depth);
      if (!leaf) visit(value as DecodedFields | DecodedValue[], depth + 1);
    }
  };
  if (part === 'key' && decoded.key) visit(decoded.key, 1);
  if (part !== 'value') return rows;
  if (decoded.name !== null) {
    add(
      'type',
      text(decoded.version === null ? decoded.name : `${decoded.name}, version ${decoded.version}`),
      1,
    );
  }
  if (decoded.problem !== null) add('not decoded', text(decoded.problem), 1);
  if (decoded.value) visit(decoded.value, 1);
  return rows;
}

/** Such as "OffsetCommit billing orders 3". */
export function summarize({ name, key, value }: DecodedRecord, isTombstone: boolean): string | null {
  if (name === null) return null;
  const fields = { ...value, ...key };
  const subjects = TELLING_FIELDS.map((field) => fields[field]).filter(
    (subject) => typeof subject === 'string' || typeof subject === 'number',
  );
  return [name, ...subjects, ...(isTombstone ? ['(deleted)'] : [])].join(' ').slice(0, MAX_SUMMARY_LENGTH);
}

/** Null for what has rows of its own. */
function leafOf(name: string, value: DecodedValue): FieldValue | null {
  if (typeof value === 'bigint') {
    return { kind: TIME_FIELD.test(name) && value > 0n ? 'timestamp' : 'number', value };
  }
  if (typeof value === 'number' || typeof value === 'boolean') return text(`${value}`);
  if (value === null || typeof value === 'string' || value instanceof Uint8Array) {
    const bytes = typeof value === 'string' ? Buffer.from(value) : value;
    return { kind: 'payload', value: toPayload(bytes, PAYLOAD_PREVIEW_BYTES) };
  }
  const isShortList =
    Array.isArray(value) &&
    value.length <= MAX_LISTED_NUMBERS &&
    value.every((item) => typeof item === 'number');
  return isShortList ? text(`[${value.join(', ')}]`) : null;
}

function text(value: string): FieldValue {
  return { kind: 'text', value };
}
