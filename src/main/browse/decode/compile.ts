import { createHash } from 'node:crypto';
import type { SchemaFormat } from '../../../shared/api/records/decoding.ts';
import { keepRecent } from '../../../shared/keep-recent.ts';
import { avroSchema } from './avro/schema.ts';
import { objectOf } from './json-tree.ts';
import { checkedJson } from './plain-formats.ts';
import { protobufSchema } from './protobuf/schema.ts';
import type { Codec, Schema, SchemaDocument } from './schema.ts';

const MAX_KEPT = 200;

/** JSON reads without its schema, and is not checked against it. */
export const FRAMED_JSON: Codec = {
  format: 'json',
  name: 'JSON',
  read: checkedJson,
  write: (text) => checkedJson(Buffer.from(text)),
  example: () => objectOf({}),
};

const COMPILERS: Record<SchemaFormat, (documents: readonly SchemaDocument[]) => Schema> = {
  avro: avroSchema,
  protobuf: protobufSchema,
  json: () => ({ format: 'json', typeNames: [], named: () => FRAMED_JSON, at: () => FRAMED_JSON }),
};

/** By their texts, since an edited file keeps its name and a registry that was reset reuses its ids. Last used last. */
const kept = new Map<string, Schema>();

export function compile(format: SchemaFormat, documents: readonly SchemaDocument[]): Schema {
  const digest = createHash('sha256')
    .update(JSON.stringify([format, documents]))
    .digest('base64');
  return keepRecent(kept, digest, kept.get(digest) ?? COMPILERS[format](documents), MAX_KEPT);
}
