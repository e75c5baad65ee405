/** Records as `export` and `dump --json` write them. */
import type { ImportOptions } from '../../../../shared/api/records/transfer.ts';
import { MAX_PARTITIONS } from '../../../../shared/limits.ts';
import type { DumpItem } from '../../../inspect/dump/items.ts';
import { valuesAt } from '../../filter/json-path.ts';
import { isObject, parseItem } from './json-text.ts';
import type { TextItem } from './lines.ts';
import { badLine, excerpt } from './problems.ts';
import type { FileRecord } from './reader.ts';
import type { Recurring, Remarks } from './remarks.ts';

const UNCOMMITTED: Recurring = {
  subject: ['record is', 'records are'],
  rest: 'left out as aborted, or as part of a transaction that had not ended',
  field: 'uncommitted',
};
const DAMAGE: Recurring = {
  subject: ['line tells', 'lines tell'],
  rest: 'of damage in the files that were dumped, and what was damaged is left out',
};
const LEFTOVER: Recurring = {
  subject: ['record is', 'records are'],
  rest: 'left out as leftovers, which a broker would not serve',
};
const REPEATED: Recurring = {
  subject: ['record has', 'records have'],
  rest: 'an offset that its partition had already passed',
  advice: 'If the file holds several replicas, each record is written once for each.',
};
const OTHER_TOPIC: Recurring = {
  subject: ['record comes', 'records come'],
  rest: "from another topic than the file's first",
  advice: 'All are written to the one topic.',
};
const UNKNOWN_FIELD: Recurring = {
  subject: ['record has', 'records have'],
  rest: 'a field that is left out, as it is none of key, value, headers, partition and timestamp',
};

/** With those that only say where a record came from. */
// prettier-ignore
const RECORD_FIELDS = new Set([
  'key', 'value', 'headers', 'partition', 'timestamp',
  'type', 'topic', 'offset', 'transaction', 'keySize', 'valueSize', 'sequence', 'crc', 'decoded',
]);

/** Every other line of a dump, and whether it tells of damage. */
// prettier-ignore
const OTHER_TYPES: Record<Exclude<DumpItem['type'], 'record'> | 'marker' | 'control' | 'damagedRecord', boolean> = {
  damage: true, unreadable: true, damagedRecord: true, problem: true,
  file: false, batch: false, marker: false, control: false, gap: false, note: false, summary: false,
  indexEntry: false, timeIndexEntry: false, abortedTransaction: false, producer: false,
  checkpointEntry: false, epochEntry: false, property: false, line: false,
  group: false, member: false, committedOffset: false, transactionalId: false,
};

/** Where an exported record came from, and how its transaction ended. */
interface Origin {
  topic: unknown;
  offset: unknown;
  transaction: unknown;
}

/** Says whether an exported record is to be written, and remarks on what its origin gives away. */
export function originCheck(
  { uncommitted }: ImportOptions,
  remarks: Remarks,
): (record: FileRecord, origin: Origin) => boolean {
  let firstTopic: unknown;
  const lastOffsets = new Map<number, number>();
  return ({ line, partition }, { topic, offset, transaction }) => {
    if (transaction && transaction !== 'committed' && !uncommitted) {
      remarks.count(UNCOMMITTED, line);
      return false;
    }
    firstTopic ??= topic;
    if (topic !== undefined && topic !== firstTopic) remarks.count(OTHER_TOPIC, line);
    else if (partition !== null && partition < MAX_PARTITIONS && Number.isSafeInteger(offset)) {
      if (Number(offset) <= (lastOffsets.get(partition) ?? -1)) remarks.count(REPEATED, line);
      else lastOffsets.set(partition, Number(offset));
    }
    return true;
  };
}

export function recordForm(options: ImportOptions, remarks: Remarks): (item: TextItem) => FileRecord | null {
  const admits = originCheck(options, remarks);
  return (item) => {
    const { line, text } = item;
    const form = parseItem(item);
    if (!isObject(form)) {
      throw badLine(line, `${excerpt(text)} is not an exported record. Remove it.`, 'content');
    }
    const { type = 'record', topic, offset, transaction, timestamp } = form;
    if (type !== 'record') {
      if (typeof type !== 'string' || !Object.hasOwn(OTHER_TYPES, type)) {
        throw badLine(line, `Its type is ${excerpt(quoted(type))}, and a record's is "record".`, 'content');
      }
      if (OTHER_TYPES[type as keyof typeof OTHER_TYPES]) remarks.count(DAMAGE, line);
      return null;
    }
    if (form.leftover) {
      remarks.count(LEFTOVER, line);
      return null;
    }
    if (form.headerCount !== undefined) throw badLine(line, 'It lists only some of its headers. Remove it.');
    if (!Object.keys(form).every((name) => RECORD_FIELDS.has(name))) remarks.count(UNKNOWN_FIELD, line);
    const isRounded = typeof timestamp === 'number' && !Number.isSafeInteger(timestamp);
    const record = {
      line,
      partition: options.byKey ? null : toPartition(line, form.partition),
      timestamp: options.stampNow
        ? null
        : toInteger(
            line,
            'timestamp',
            isRounded ? String(valuesAt(Buffer.from(text), ['timestamp']).at(-1)) : timestamp,
          ),
      key: toBytes(line, 'key', form.key ?? null),
      value: toBytes(line, 'value', form.value),
      headers: toHeaders(line, form.headers),
    };
    return admits(record, { topic, offset, transaction }) ? record : null;
  };
}

/** For a message. A list or an object may be nested too deeply to print. */
function quoted(value: unknown): string {
  if (Array.isArray(value)) return '[…]';
  return isObject(value) ? '{…}' : JSON.stringify(value);
}

export function toPartition(line: number, given: unknown): number | null {
  const partition = toInteger(line, 'partition', given);
  if (partition !== null && partition < 0n) {
    throw badLine(line, `Its partition is ${partition}. They count from 0.`);
  }
  return partition === null ? null : Number(partition);
}

/** Null where none is given. */
export function toInteger(line: number, name: 'partition' | 'timestamp', given: unknown): bigint | null {
  if (given === undefined || given === null || given === '') return null;
  const text = typeof given === 'string' ? given : quoted(given);
  const digits = /^\s*(-?\d{1,19})(?:\.0*)?\s*$/.exec(text)?.[1];
  if (digits !== undefined) return BigInt(digits);
  const unit = name === 'timestamp' ? ' of milliseconds since 1970' : '';
  const advice = /\dE\+\d/.test(text) ? ' A spreadsheet may have rounded it.' : '';
  throw badLine(
    line,
    `Its ${name} is ${excerpt(text)}, and must be a whole number${unit}.${advice}`,
    name === 'timestamp' ? 'stampNow' : 'byKey',
  );
}

export function toHeaders(line: number, given: unknown): FileRecord['headers'] {
  if (given === undefined || given === null) return [];
  const malformed = (): Error =>
    badLine(line, 'Its headers must be a list such as [{"key":"a","value":"b"}].');
  if (!Array.isArray(given)) throw malformed();
  return given.map((header: unknown) => {
    if (!isObject(header)) throw malformed();
    const key = toBytes(line, "header's key", header.key ?? null);
    if (!key) throw malformed();
    return { key, value: toBytes(line, "header's value", header.value) };
  });
}

export function toBytes(line: number, name: string, given: unknown): Buffer | null {
  if (given === null) return null;
  if (given === undefined) throw badLine(line, `Its ${name} is missing. Give it one, or null.`);
  if (typeof given === 'string') {
    if (!/\p{Surrogate}/u.test(given)) return Buffer.from(given);
    throw badLine(
      line,
      `Its ${name} has half a surrogate pair, which UTF-8 cannot hold. Give it as {"base64":"…"}.`,
    );
  }
  const [[encoding, text] = [], ...others] = isObject(given) ? Object.entries(given) : [];
  if (encoding === 'hidden') throw badLine(line, `Its ${name} was hidden when it was dumped.`);
  if ((encoding !== 'base64' && encoding !== 'hex') || typeof text !== 'string' || others.length > 0) {
    throw badLine(line, `Its ${name} must be a string, null or {"base64":"…"}.`, 'content');
  }
  // Node skips what it cannot decode, so the bytes must give the text back.
  const bytes = Buffer.from(text, encoding);
  const expected = encoding === 'hex' ? text.toLowerCase() : text.padEnd(4 * Math.ceil(text.length / 4), '=');
  if (bytes.toString(encoding) === expected) return bytes;
  throw badLine(line, `Its ${name}, ${excerpt(text)}, is not sound ${encoding}.`);
}
