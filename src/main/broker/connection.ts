import type { Socket } from 'node:net';
import { MalformedMessage } from '../protocol/reader.ts';
import type { Logger } from '../system/logger.ts';
import { CloseConnection, type Reply, type Services } from './api.ts';
import { type Client, dispatch } from './dispatch.ts';
import { FrameBuffer } from './frame-buffer.ts';

/** How much is read ahead while a request is being answered. Reading on is how a hang-up is noticed. */
const MAX_READ_AHEAD_BYTES = 1024 * 1024;

/**
 * One client's socket. Like Kafka, it takes the next request only once the last is answered, which
 * keeps replies and appends in order. It also waits for the client to read, so memory stays bounded.
 */
export class Connection {
  private readonly frames: FrameBuffer;
  private readonly gone = new AbortController();
  private readonly client: Client = { id: null, signal: this.gone.signal };
  private answering = false;

  constructor(
    private readonly socket: Socket,
    private readonly services: Services,
    private readonly log: Logger,
  ) {
    this.frames = new FrameBuffer(services.settings.number('socket.request.max.bytes'));
    socket.on('data', (chunk: Buffer) => {
      this.frames.push(chunk);
      this.advance();
    });
    socket.on('drain', () => this.advance());
    // A producer with acks=0 may hang up right behind its last request, which still counts.
    socket.on('end', () => {
      this.gone.abort();
      this.advance();
    });
    socket.on('close', () => this.gone.abort());
    socket.resume();
  }

  close(): void {
    this.socket.destroy();
    this.gone.abort();
  }

  private advance(): void {
    const { socket, frames } = this;
    try {
      while (!socket.destroyed && !this.answering && !socket.writableNeedDrain) {
        const frame = frames.take();
        if (!frame) {
          if (socket.readableEnded) socket.end();
          else socket.resume();
          return;
        }
        const reply = dispatch(frame, this.services, this.client);
        if (reply instanceof Promise) void this.sendLater(reply);
        else this.send(reply);
      }
      if (frames.bufferedBytes > MAX_READ_AHEAD_BYTES) socket.pause();
    } catch (error) {
      this.fail(error);
    }
  }

  private async sendLater(reply: Promise<Reply>): Promise<void> {
    this.answering = true;
    try {
      this.send(await reply);
    } catch (error) {
      this.fail(error);
    }
    this.answering = false;
    this.advance();
  }

  private send(reply: Reply): void {
    const { socket } = this;
    if (!reply || !socket.writable) return;
    socket.cork();
    for (const chunk of reply) socket.write(chunk);
    socket.uncork();
  }

  private fail(error: unknown): void {
    const { remoteAddress, remotePort } = this.socket;
    const who = `${this.client.id === null ? 'a client' : `client "${this.client.id.slice(0, 200)}"`} at ${remoteAddress}:${remotePort}`;
    const closed = `Broker ${this.services.brokerId} closed the connection of ${who}`;
    if (error instanceof CloseConnection) this.log('warning', `${closed}: ${error.message}.`);
    else if (error instanceof MalformedMessage)
      this.log('warning', `${closed}: its request is malformed: ${error.message}`);
    else this.log('error', `${closed}: ${error instanceof Error ? error.stack : String(error)}`);
    this.close();
  }
}
