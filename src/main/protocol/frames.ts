/**
 *   frame    := size:int32 (request | response)
 *   request  := apiKey:int16 apiVersion:int16 correlationId:int32 clientId:string? [tags] body
 *   response := correlationId:int32 [tags] body
 *
 * Tags are present in flexible versions. The client id keeps its int16 length even there.
 */
import type { Buffer } from 'node:buffer';
import type { ApiCodec, Draft } from './api-codec.ts';
import type { Reader } from './reader.ts';
import { Writer } from './writer.ts';

const API_VERSIONS_KEY = 18;
const SIZE_PREFIX_BYTES = 4;

export interface RequestHeader {
  apiKey: number;
  apiVersion: number;
  correlationId: number;
  clientId: string | null;
}

/** Reads the part that every version shares. The reader starts after the size prefix. */
export function readRequestHeader(reader: Reader): RequestHeader {
  const apiKey = reader.int16();
  const apiVersion = reader.int16();
  const correlationId = reader.int32();
  const clientIdBytes = reader.int16();
  return {
    apiKey,
    apiVersion,
    correlationId,
    clientId: clientIdBytes < 0 ? null : reader.utf8(clientIdBytes),
  };
}

/** Continues after `readRequestHeader`. Like Kafka, it ignores bytes after the body. */
export function readRequestBody<Request, Response>(
  codec: ApiCodec<Request, Response>,
  version: number,
  reader: Reader,
): Request {
  if (version >= codec.firstFlexibleVersion) reader.skipTaggedFields();
  return codec.readRequest(reader, version);
}

export function encodeResponseFrame<Request, Response>(
  codec: ApiCodec<Request, Response>,
  version: number,
  correlationId: number,
  response: NoInfer<Draft<Response>>,
): Buffer[] {
  const writer = new Writer();
  writer.int32(0);
  writer.int32(correlationId);
  // A client reads the ApiVersions header before it knows which versions the broker speaks.
  if (version >= codec.firstFlexibleVersion && codec.key !== API_VERSIONS_KEY) writer.unsignedVarint(0);
  codec.writeResponse(writer, version, response);
  const chunks = writer.finish();
  chunks[0]?.writeInt32BE(writer.byteCount - SIZE_PREFIX_BYTES, 0);
  return chunks;
}
