import type { SchemaFormat } from '../../../shared/api/records/decoding.ts';
import { DecodeError } from './decode-error.ts';
import type { Json } from './json-tree.ts';

/** Past this, an example leaves out all that it may. */
export const EXAMPLE_DEPTH = 4;
const MAX_EXAMPLE_DEPTH = 100;

/** A type that must hold itself has no example. */
export function checkExampleDepth(depth: number): void {
  if (depth > MAX_EXAMPLE_DEPTH) throw new DecodeError('It is nested too deeply to give an example.');
}

/** A file, or a schema of the registry. */
export interface SchemaDocument {
  name: string;
  text: string;
}

/** One type's payloads, without any frame. */
export interface Codec {
  format: SchemaFormat;
  /** Such as "Avro shop.Order". */
  name: string;
  /** Gives JSON in UTF-8. */
  read(bytes: Buffer): Buffer;
  write(text: string): Buffer;
  example(): Json;
}

/** Some documents, of which the first is the one meant and the rest are what it may refer to. */
export interface Schema {
  format: SchemaFormat;
  typeNames: string[];
  named(typeName: string): Codec;
  /** By a frame's message indexes, which only Protobuf has. Without any, the schema's main type. */
  at(indexes: readonly number[]): Codec;
}
