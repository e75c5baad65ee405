import type { Buffer } from 'node:buffer';
import type { Reader } from './reader.ts';
import { parseVersionRange, type VersionRange } from './version-range.ts';
import type { ValueCodec, WireType } from './wire-types.ts';
import type { Writer } from './writer.ts';

/** A message to be written. Omitted fields take their defaults; fields that the version lacks are skipped. */
export type Draft<Value> = Value extends Buffer
  ? Value
  : Value extends readonly (infer Element)[]
    ? readonly Draft<Element>[]
    : Value extends object
      ? { readonly [Name in keyof Value]?: Draft<Value[Name]> }
      : Value;

/** One message outside any frame, such as a record of an internal topic. */
export interface MessageCodec<Message> {
  /** What Kafka defines, which may be more than a broker offers. */
  readonly versions: VersionRange;
  /** Infinity if there is none. */
  readonly firstFlexibleVersion: number;
  read(this: void, reader: Reader, version: number): Message;
  write(this: void, writer: Writer, version: number, message: Draft<Message>): void;
}

export interface ApiCodec<Request, Response> {
  readonly key: number;
  readonly name: string;
  /** What Kafka defines, which may be more than a broker offers. */
  readonly versions: VersionRange;
  /** Infinity if there is none. */
  readonly firstFlexibleVersion: number;
  readRequest(reader: Reader, version: number): Request;
  writeResponse(writer: Writer, version: number, response: Draft<Response>): void;
  writeRequest(writer: Writer, version: number, request: Draft<Request>): void;
  readResponse(reader: Reader, version: number): Response;
}

interface Definition {
  readonly versions: string;
  readonly flexible: string;
}

export function messageCodec<Message>(
  definition: Definition,
  type: WireType<Message>,
): MessageCodec<Message> {
  const firstFlexibleVersion = parseVersionRange(definition.flexible).min;
  // Built on first use, so that start-up pays nothing for versions that nobody speaks.
  const codecs: ValueCodec<unknown>[] = [];
  const codecAt = (version: number): ValueCodec<unknown> =>
    (codecs[version] ??= type.codec({
      version,
      flexible: version >= firstFlexibleVersion,
      nullable: false,
      tagged: false,
    }));
  return {
    versions: parseVersionRange(definition.versions),
    firstFlexibleVersion,
    read: (reader, version) => codecAt(version).read(reader) as Message,
    write: (writer, version, message) => codecAt(version).write(writer, message),
  };
}

export function apiCodec<Request, Response>(
  definition: Definition & { readonly key: number; readonly name: string },
  requestType: WireType<Request>,
  responseType: WireType<Response>,
): ApiCodec<Request, Response> {
  const request = messageCodec(definition, requestType);
  const response = messageCodec(definition, responseType);
  return {
    key: definition.key,
    name: definition.name,
    versions: request.versions,
    firstFlexibleVersion: request.firstFlexibleVersion,
    readRequest: request.read,
    writeRequest: request.write,
    readResponse: response.read,
    writeResponse: response.write,
  };
}
