/** Texts with placeholders. Nothing in one is ever evaluated. */
import {
  MAX_TEMPLATE_LENGTH,
  type PayloadInput,
  type RecordInput,
  type Slot,
} from '../../../shared/api/records/writing.ts';
import { CordwoodError } from '../../../shared/errors.ts';
import { shortened } from '../decode/decode-error.ts';
import { type Fill, PLACEHOLDERS, type Turn } from './placeholders.ts';
import { blame } from './record-input.ts';

export interface RecordTemplate extends RecordInput {
  headers: Exclude<RecordInput['headers'], 'original'>;
}

export function compileText(template: string): Fill {
  if (template.length > MAX_TEMPLATE_LENGTH) {
    throw invalid(`A template has at most ${MAX_TEMPLATE_LENGTH} characters.`);
  }
  const pieces: [before: string, fill: Fill][] = [];
  let position = 0;
  for (let start; (start = template.indexOf('{{', position)) >= 0;) {
    // Of three braces, the first is JSON's.
    while (template[start + 2] === '{') start++;
    const end = template.indexOf('}}', start);
    if (end < 0) throw invalid(`${shortened(template.slice(start))} lacks its closing }}.`);
    pieces.push([template.slice(position, start), compilePlaceholder(template.slice(start + 2, end).trim())]);
    position = end + 2;
  }
  const rest = template.slice(position);
  return (turn) => {
    let text = '';
    for (const [before, fill] of pieces) {
      text += before + fill(turn);
      // Only {{key}} gives much more than it takes.
      if (text.length > 16 * MAX_TEMPLATE_LENGTH) throw invalid('The template gives over 16 MiB of text.');
    }
    return text + rest;
  };
}

/** Gives the record with each index. A fault in a text names its field. */
export function compileRecord(template: RecordTemplate): (index: number) => RecordTemplate {
  const key = template.key && compilePayload(template.key, { part: 'key' });
  const value = template.value && compilePayload(template.value, { part: 'value' });
  const headers = template.headers.map((given, header) => ({
    key: compilePayload(given.key, { part: 'key', header }),
    value: given.value && compilePayload(given.value, { part: 'value', header }),
  }));
  const { topic, partition } = template;
  return (index) => {
    const turn = { index, nowMs: Date.now(), key: '' };
    const madeKey = key && key(turn);
    if (madeKey?.kind === 'text') turn.key = madeKey.text;
    return {
      topic,
      partition,
      key: madeKey,
      value: value && value(turn),
      headers: headers.map((header) => ({
        key: header.key(turn),
        value: header.value && header.value(turn),
      })),
    };
  };
}

function compilePayload(payload: PayloadInput, slot: Slot): (turn: Turn) => PayloadInput {
  if (payload.kind !== 'text') return () => payload;
  try {
    const fill = compileText(payload.text);
    return (turn) => ({ kind: 'text', format: payload.format, text: fill(turn) });
  } catch (error) {
    throw blame(slot, error);
  }
}

function compilePlaceholder(inside: string): Fill {
  const [name = ''] = inside.split(/\s/, 1);
  const placeholder = PLACEHOLDERS.get(name);
  const fill = placeholder?.read(inside.slice(name.length).trim());
  if (fill) return fill;
  const shown = `{{${shortened(inside)}}}`;
  throw invalid(
    placeholder
      ? `${shown} cannot be read. Write ${placeholder.example}.`
      : `${shown} is no placeholder. There are: ${[...PLACEHOLDERS.keys()].join(', ')}.`,
  );
}

function invalid(message: string): CordwoodError {
  return new CordwoodError('invalid', message);
}
