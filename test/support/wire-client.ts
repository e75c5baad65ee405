import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import type { ApiCodec, Draft } from '../../src/main/protocol/api-codec.ts';
import { ApiVersionsApi } from '../../src/main/protocol/generated/api-versions.ts';
import { Reader } from '../../src/main/protocol/reader.ts';
import { Writer } from '../../src/main/protocol/writer.ts';

const CLIENT_ID = 'wire-client';

interface AwaitedReply {
  resolve(frame: Buffer): void;
  reject(error: Error): void;
}

/** A whole request, size prefix included. */
export function encodeRequestFrame<Request, Response>(
  api: ApiCodec<Request, Response>,
  version: number,
  correlationId: number,
  request: NoInfer<Draft<Request>>,
): Buffer {
  const writer = new Writer();
  writer.int32(0);
  writer.int16(api.key);
  writer.int16(version);
  writer.int32(correlationId);
  writer.int16(CLIENT_ID.length);
  writer.utf8(CLIENT_ID, CLIENT_ID.length);
  if (version >= api.firstFlexibleVersion) writer.unsignedVarint(0);
  api.writeRequest(writer, version, request);
  const frame = Buffer.concat(writer.finish());
  frame.writeInt32BE(frame.length - 4);
  return frame;
}

/** One connection to a broker on loopback. It sends exactly what it is told and never retries. */
export class WireClient {
  /** Resolves once either side has closed the connection. */
  readonly closed: Promise<void>;
  readonly #socket: Socket;
  readonly #awaited: AwaitedReply[] = [];
  #received = Buffer.alloc(0);
  #nextCorrelationId = 1;
  #failure: Error | null = null;

  static async connect(port: number): Promise<WireClient> {
    const socket = connect({ port, host: '127.0.0.1', noDelay: true });
    await once(socket, 'connect');
    return new WireClient(socket);
  }

  private constructor(socket: Socket) {
    this.#socket = socket;
    socket.on('data', (chunk: Buffer) => this.#receive(chunk));
    socket.on('error', (cause) => (this.#failure ??= new Error('The connection closed', { cause })));
    this.closed = new Promise((resolve) => {
      socket.on('close', () => {
        this.#failure ??= new Error('The connection closed');
        for (const reply of this.#awaited.splice(0)) reply.reject(this.#failure);
        resolve();
      });
    });
  }

  /** Requests may be pipelined. Rejects if the connection closes first. */
  async request<Request, Response>(
    api: ApiCodec<Request, Response>,
    version: number,
    request: NoInfer<Draft<Request>>,
  ): Promise<Response> {
    const correlationId = this.#nextCorrelationId;
    this.send(api, version, request);
    const reader = new Reader(await this.nextFrame());
    const echoedId = reader.int32();
    if (echoedId !== correlationId) throw new Error(`Got the reply to ${echoedId}, not ${correlationId}`);
    if (version >= api.firstFlexibleVersion && api.key !== ApiVersionsApi.key) reader.skipTaggedFields();
    const response = api.readResponse(reader, version);
    if (reader.remaining > 0) throw new Error(`${reader.remaining} bytes follow a ${api.name} response`);
    return response;
  }

  /** Sends a request that gets no reply, as with acks=0. */
  send<Request, Response>(
    api: ApiCodec<Request, Response>,
    version: number,
    request: NoInfer<Draft<Request>>,
  ): void {
    this.write(encodeRequestFrame(api, version, this.#nextCorrelationId++, request));
  }

  write(bytes: Uint8Array): void {
    this.#socket.write(bytes);
  }

  /** The reply to a request just sent with `write` or `send`, undecoded and without its size prefix. */
  nextFrame(): Promise<Buffer> {
    if (this.#failure) return Promise.reject(this.#failure);
    return new Promise((resolve, reject) => this.#awaited.push({ resolve, reject }));
  }

  close(): void {
    this.#socket.destroy();
  }

  #receive(chunk: Buffer): void {
    this.#received = Buffer.concat([this.#received, chunk]);
    while (this.#received.length >= 4) {
      const end = 4 + this.#received.readUInt32BE(0);
      if (this.#received.length < end) return;
      const reply = this.#awaited.shift();
      if (!reply) {
        // Thrown from the socket's handler, this fails the run even if the test asks nothing more.
        this.close();
        throw new Error('The broker sent a reply that no request awaits');
      }
      reply.resolve(this.#received.subarray(4, end));
      this.#received = this.#received.subarray(end);
    }
  }
}
