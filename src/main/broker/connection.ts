import type { Socket } from 'node:net';
import type { ClientSummary } from '../../shared/api/cluster.ts';
import { messageOf } from '../../shared/errors.ts';
import { capitalised } from '../../shared/text.ts';
import { ErrorCode } from '../protocol/error-code.ts';
import { MalformedMessage } from '../protocol/reader.ts';
import { Refusal } from '../protocol/refusal.ts';
import { waitForArrivals } from '../system/arrivals.ts';
import { delay } from '../system/clock.ts';
import { type Client, CloseConnection, type Reply, type Services } from './api.ts';
import { Backlog, MAX_BACKLOG_BYTES } from './backlog.ts';
import { dispatch } from './dispatch.ts';
import { FrameBuffer } from './frame-buffer.ts';
import { recognizeFirstFrame } from './refusals/foreign-protocols.ts';
import { RefusalReporter, type Refused } from './refusals/refusal-reporter.ts';
import { giveBack } from './reply-buffers.ts';
import { TimeSlice } from './time-slice.ts';

/** How much is read ahead while a request is being answered. Reading on is how a hang-up is noticed. */
const MAX_READ_AHEAD_BYTES = 1024 * 1024;
const MAX_NAME_LENGTH = 200;

/** The brokers of a thread share its memory, and so one bound. */
const backlog = new Backlog();

interface Owner {
  latencyMs: () => number;
  onRefused: (refused: Refused) => void;
  onBug: (error: unknown) => void;
}

/**
 * One client's socket. Like Kafka, it takes the next request only once the last is answered, which
 * keeps replies and appends in order. It also waits for the client to read, so memory stays bounded.
 */
export class Connection {
  private readonly frames: FrameBuffer;
  private readonly refusals: RefusalReporter;
  private readonly address: string;
  private readonly gone = new AbortController();
  private readonly client: Client;
  private readonly connectedAtMs: number;
  private readonly slice: TimeSlice;
  private answering = false;
  private delayed: AbortController | undefined;
  private readonly resume = (): void => this.advance();
  private readonly inSlices: TimeSlice['take'] = (steps) => this.slice.take(steps);

  constructor(
    private readonly socket: Socket,
    private readonly services: Services,
    private readonly broker: Owner,
  ) {
    const { remoteAddress, remotePort } = socket;
    this.address = `${remoteAddress?.includes(':') ? `[${remoteAddress}]` : remoteAddress}:${remotePort}`;
    this.refusals = new RefusalReporter(services.controller.image, () => this.summary(), broker.onRefused);
    const host = socket.remoteAddress ?? '';
    this.client = { host, id: null, software: null, requestCount: 0, lastRequest: null };
    this.connectedAtMs = services.clock.nowMs();
    this.frames = new FrameBuffer(services.settings.number('socket.request.max.bytes'));
    this.slice = new TimeSlice(services.clock, () => socket.destroyed);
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
    socket.on('close', () => this.close());
    socket.resume();
  }

  summary(): ClientSummary {
    const { id, software, requestCount, lastRequest } = this.client;
    return {
      clientId: id?.slice(0, MAX_NAME_LENGTH) ?? null,
      software: software?.slice(0, MAX_NAME_LENGTH) ?? null,
      address: this.address,
      connectedAtMs: this.connectedAtMs,
      requestCount,
      lastRequest,
    };
  }

  /** Sends at once a reply that added latency is holding back. */
  hurry(): void {
    this.delayed?.abort();
  }

  close(): void {
    this.socket.destroy();
    this.frames.clear();
    backlog.release(this);
    this.gone.abort();
    this.hurry();
  }

  /** Closes it, and tells the user why, since the client cannot be told. */
  refuse({ message, advice }: CloseConnection): void {
    this.refusals.closed(`${capitalised(message)}.`, advice);
    this.close();
  }

  evict(): void {
    this.refuse(
      new CloseConnection(
        `unfinished requests hold more than ${MAX_BACKLOG_BYTES} bytes, and this client has been silent longest`,
        'Send each request whole, and fewer large ones at once.',
      ),
    );
  }

  private advance(): void {
    this.answerWaiting();
    backlog.hold(this, this.frames.memoryBytes);
  }

  private answerWaiting(): void {
    const { socket, frames, client, refusals, slice, inSlices } = this;
    try {
      if (!this.answering) slice.begin();
      while (!socket.destroyed && !this.answering && !socket.writableNeedDrain) {
        if (waitForArrivals(this.resume)) break;
        const frame = frames.take();
        if (!frame) {
          if (socket.readableEnded) socket.end();
          else socket.resume();
          return;
        }
        const foreign = client.requestCount === 0 && recognizeFirstFrame(frame);
        if (foreign) throw foreign;
        const reply = dispatch(frame, this.services, {
          client,
          refusals,
          inSlices,
          signal: this.gone.signal,
        });
        if (reply instanceof Promise || this.broker.latencyMs() > 0) void this.sendLater(reply);
        else this.send(reply);
        if (!this.answering && slice.isOver) {
          void this.sendLater(this.services.clock.yield().then(() => null));
        }
      }
      if (frames.bufferedBytes > MAX_READ_AHEAD_BYTES) socket.pause();
    } catch (error) {
      this.fail(error);
    }
  }

  private async sendLater(pending: Reply | Promise<Reply>): Promise<void> {
    this.answering = true;
    try {
      const reply = await pending;
      const latencyMs = this.broker.latencyMs();
      if (reply && latencyMs > 0) {
        this.delayed = new AbortController();
        if (!this.socket.destroyed) await delay(this.services.clock, latencyMs, this.delayed.signal);
      }
      this.send(reply);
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
    const last = reply.length - 1;
    reply.forEach((chunk, index) => socket.write(chunk, index === last ? () => giveBack(reply) : undefined));
    socket.uncork();
  }

  private fail(error: unknown): void {
    if (error instanceof CloseConnection) return this.refuse(error);
    if (error instanceof MalformedMessage) {
      const advice = "Check that this is a Kafka client. If it is, the fault is in the client's encoding.";
      return this.refuse(new CloseConnection(`the request is malformed (${error.message})`, advice));
    }
    // Such as a change to the metadata that has taken effect but could not be synced: neither answer would be true.
    if (error instanceof Refusal && error.code === ErrorCode.KAFKA_STORAGE_ERROR) {
      const advice = 'Mend the disk. The client can then ask again.';
      return this.refuse(new CloseConnection(error.message.replace(/\.$/, ''), advice));
    }
    this.broker.onBug(error);
    const advice = "This is a bug in Cordwood. Please report it, with the stack trace from Cordwood's log.";
    this.refuse(new CloseConnection(`the request could not be answered (${messageOf(error)})`, advice));
  }
}
