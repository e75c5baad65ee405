/** The fields of any request, learnt from its codec, and a frame for any values in them. */
import { readdirSync } from 'node:fs';
import type { ApiCodec } from '../../src/main/protocol/api-codec.ts';
import type { Reader } from '../../src/main/protocol/reader.ts';
import { Writer } from '../../src/main/protocol/writer.ts';

export type AnyApi = ApiCodec<object, object>;

export async function loadCodecs() {
  const folder = new URL('../../src/main/protocol/generated/', import.meta.url);
  const modules = await Promise.all(readdirSync(folder).map((name) => import(new URL(name, folder).href)));
  return modules.flatMap((module) => Object.values<AnyApi>(module)).filter((each) => 'readRequest' in each);
}

/** Every length is one. The two tagged fields of each struct have a tag that no request knows. */
const ONE_OF_EACH = {
  ...Object.fromEntries(['int8', 'int16', 'uint16', 'int32', 'uint32'].map((name) => [name, () => 1])),
  int64: () => 0n,
  unsignedVarint: () => 2,
  uuid: () => '',
  utf8: () => '',
  bytes: () => Buffer.alloc(0),
  skip: () => {},
  reserveElements: () => {},
} as unknown as Reader;

/** A request with one element in each array. */
export function shapeOf(api: AnyApi, version: number) {
  return api.readRequest(ONE_OF_EACH, version);
}

/** A shape does not tell a number's width, so one that is too wide wraps round. */
class WrappingWriter extends Writer {
  override int8 = (value: number) => super.int8((value << 24) >> 24);
  override int16 = (value: number) => super.int16((value << 16) >> 16);
}

/** Null if the version does not let one of its nulls be null. */
export function encodeBody(api: AnyApi, version: number, request: object) {
  const writer = new WrappingWriter();
  try {
    api.writeRequest(writer, version, request);
  } catch (error) {
    if (error instanceof TypeError && error.message.includes('null')) return null;
    throw error;
  }
  return Buffer.concat(writer.finish());
}
