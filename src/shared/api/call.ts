/** How a call is declared, and the arguments that many share. */
import { z } from 'zod';
import { MAX_PAGE_BYTES, MAX_PAGE_ROWS } from '../limits.ts';
import { MAX_INT64 } from '../offsets.ts';

export interface Call<Schema extends z.ZodType, Result> {
  schema: Schema;
  /** Never set: it carries the result's type. */
  result?: Result;
}

export function call<Shape extends z.ZodRawShape>(
  shape: Shape,
): { returns: <Result>() => Call<z.ZodObject<Shape, z.core.$strict>, Result> } {
  return { returns: () => ({ schema: z.strictObject(shape) }) };
}

export const count = z.int().min(0);
export const int64 = z.bigint().min(0n).max(MAX_INT64);
export const rows = count.max(MAX_PAGE_ROWS);
export const bytes = z.custom<Uint8Array>((value) => value instanceof Uint8Array, 'Expected bytes');
export const topic = z.string();

export const page = { start: count, limit: rows };
export const byteRange = { start: count, length: count.max(MAX_PAGE_BYTES) };
export const partition = { topic, partition: count };
