/** Sockets without a network, so that requests still pass through the broker's connection and dispatch. */
import { EventEmitter } from 'node:events';
import type { Socket } from 'node:net';
import type { Bind } from '../../src/main/cluster/broker-node.ts';
import type { ApiCodec, Draft } from '../../src/main/protocol/api-codec.ts';
import { Reader } from '../../src/main/protocol/reader.ts';
import { encodeRequestFrame } from '../support/wire-client.ts';
import type { Journal } from './journal.ts';
import type { Random } from './random.ts';
import type { VirtualTime } from './virtual-time.ts';

const MAX_TRANSIT_MS = 30;

/** The broker's end: as much of a socket as it uses. */
class BrokerSocket extends EventEmitter {
  destroyed = false;
  private chunks: Buffer[] = [];

  constructor(private readonly onReply: (frame: Buffer) => void) {
    super();
  }

  get writable() {
    return !this.destroyed;
  }

  resume() {}
  cork() {}

  write(chunk: Buffer) {
    this.chunks.push(chunk);
  }

  uncork() {
    this.onReply(Buffer.concat(this.chunks.splice(0)));
  }

  destroy() {
    if (this.destroyed) return;
    this.destroyed = true;
    queueMicrotask(() => this.emit('close'));
  }
}

export class Network {
  /** The chance that a reply is lost, and its connection with it. */
  lossRate = 0;
  /** Null while a port is bound and not yet served. */
  readonly ports = new Map<number, ((socket: Socket) => void) | null>();
  readonly sockets = new Set<BrokerSocket>();

  constructor(
    readonly time: VirtualTime,
    readonly random: Random,
    readonly journal: Journal,
  ) {}

  readonly bind: Bind = (port) => {
    if (this.ports.has(port)) this.journal.fail(`Port ${port} was bound twice.`);
    this.ports.set(port, null);
    return Promise.resolve({
      port,
      accept: (onSocket) => void this.ports.set(port, onSocket),
      close: () => Promise.resolve(void this.ports.delete(port)),
    });
  };

  /** As the operating system does when a process ends. */
  reset() {
    this.ports.clear();
    for (const socket of this.sockets) socket.destroy();
  }
}

/** A client's end. Requests and replies each keep their order, and take a while. */
export class ClientConnection {
  isOpen = true;
  private readonly socket = new BrokerSocket((frame) => this.unanswered.shift()?.(frame));
  private readonly unanswered: ((frame: Buffer) => void)[] = [];
  private readonly awaited = new Set<(response: null) => void>();
  private readonly lastArrivalMs = { request: 0, reply: 0 };

  constructor(
    private readonly network: Network,
    readonly port: number,
  ) {
    const { socket } = this;
    network.sockets.add(socket);
    socket.on('close', () => {
      network.sockets.delete(socket);
      this.transit('reply', () => this.close());
    });
    const accept = network.ports.get(port);
    if (accept) accept(socket as unknown as Socket);
    else socket.destroy();
  }

  /** Null if the connection closes first. `witness` sees the reply as it leaves the broker, even if it is lost. */
  request<Request, Response>(
    api: ApiCodec<Request, Response>,
    version: number,
    request: NoInfer<Draft<Request>>,
    witness?: (response: NoInfer<Response>) => void,
  ) {
    const { socket, network } = this;
    return new Promise<Response | null>((resolve) => {
      if (!this.isOpen) return resolve(null);
      this.awaited.add(resolve);
      this.unanswered.push((frame) => {
        // The size and the correlation id come first.
        const reader = new Reader(frame.subarray(8));
        if (version >= api.firstFlexibleVersion) reader.skipTaggedFields();
        const response = api.readResponse(reader, version);
        witness?.(response);
        const isLost = network.random.chance(network.lossRate);
        if (isLost) network.journal.count('lost replies');
        this.transit('reply', () => {
          if (isLost) return this.close();
          this.awaited.delete(resolve);
          resolve(response);
        });
      });
      const frame = encodeRequestFrame(api, version, 0, request);
      this.transit('request', () => socket.destroyed || socket.emit('data', frame));
    });
  }

  /** What was sent still arrives, perhaps after its retry on another connection. */
  close() {
    if (!this.isOpen) return;
    this.isOpen = false;
    for (const resolve of this.awaited) resolve(null);
    this.transit('request', () => this.socket.destroy());
  }

  private transit(direction: 'request' | 'reply', arrive: () => void) {
    const { time, random } = this.network;
    const arrivalMs = Math.max(
      this.lastArrivalMs[direction],
      time.elapsedMs + random.delayMs(MAX_TRANSIT_MS),
    );
    this.lastArrivalMs[direction] = arrivalMs;
    time.after(arrivalMs - time.elapsedMs, arrive);
  }
}
