/** What the text and the JSON have in common. */
import { stringify } from 'lossless-json';
import type { PayloadFormat } from '../../../../shared/api/decoded.ts';
import { BatchAttribute, type BatchHeader } from '../../../format/record-batch.ts';
import type { DumpItem } from '../items.ts';
import type { Output } from './output.ts';

export interface PrintOptions {
  /** Control characters are then escaped. */
  isTerminal: boolean;
  /** Of a record: all of it, all but its key and values, or only those. */
  show: 'all' | 'metadata' | 'data';
  keyFormat: PayloadFormat;
  valueFormat: PayloadFormat;
}

export type Printer = (item: DumpItem, output: Output) => void;

export function timestampTypeOf({ magic, attributes }: BatchHeader): string {
  if (magic === 0) return 'NoTimestampType';
  return attributes & BatchAttribute.logAppendTime ? 'LogAppendTime' : 'CreateTime';
}

/** Sequences wrap from the largest int32 to 0. */
export function sequenceAt({ baseSequence, baseOffset }: BatchHeader, offset: bigint): number {
  return baseSequence === -1 ? -1 : (baseSequence + Number(offset - baseOffset)) & 0x7fffffff;
}

export function deleteHorizonOf({ attributes, baseTimestamp }: BatchHeader): bigint | null {
  return attributes & BatchAttribute.deleteHorizon ? baseTimestamp : null;
}

/** Null for a length that no integer has. */
export function integerIn(bytes: Buffer): number | bigint | null {
  if (bytes.length === 8) return bytes.readBigInt64BE();
  return bytes.length === 1 || bytes.length === 2 || bytes.length === 4
    ? bytes.readIntBE(0, bytes.length)
    : null;
}

/** With exact 64-bit integers, and bytes as base64. */
export function toJson(value: unknown): string {
  return (
    stringify(value, (_name, field) =>
      Buffer.isBuffer(field) ? { base64: field.toString('base64') } : field,
    ) ?? 'null'
  );
}
