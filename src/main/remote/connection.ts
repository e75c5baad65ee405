import { Buffer } from 'node:buffer';
import { isIP } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import { Connection, Writer as LibraryWriter, loggers } from '@platformatic/kafka';
import { CordwoodError, messageOf } from '../../shared/errors.ts';
import type { ApiCodec, Draft } from '../protocol/api-codec.ts';
import { ApiVersionsApi } from '../protocol/generated/api-versions.ts';
import { Reader } from '../protocol/reader.ts';
import type { VersionRange } from '../protocol/version-range.ts';
import { Writer } from '../protocol/writer.ts';
import type { Cancel, Clock } from '../system/clock.ts';
import { type Address, formatAddress } from './address.ts';
import { Failure } from './failure.ts';
import { FrameGuard, MAX_REPLY_BYTES } from './frame-guard.ts';
import { patienceMs } from './requests.ts';
import { handshakeFailure, networkFailure } from './socket-errors.ts';

/** Load balancers forget an idle connection after four minutes, and tell neither side. */
const MAX_IDLE_MS = 120_000;
/** The library's timeouts stay off: after one, it misreads the replies that follow. */
const NEVER_MS = 2 ** 31 - 1;

// With DEBUG set it would print every request, and so a password.
loggers.protocol.enabled = false;

interface Awaited {
  patienceMs: number;
  reject(error: CordwoodError): void;
}

/**
 * One socket to a broker. The library connects, frames and pipelines; our codecs write and read the bodies, so that
 * fetched batches arrive as the bytes that they are. The first fault ends it, and fails all that waits on it.
 */
export class BrokerConnection {
  /** As `host:port`. */
  readonly name: string;
  private readonly connection: Connection;
  private readonly offered = new Map<number, VersionRange>();
  /** In the order of their replies. */
  private readonly awaited = new Set<Awaited>();
  private ending: CordwoodError | null = null;
  private cancelWatch: Cancel = () => {};
  private watchCount = 0;
  private throttleMs = 0;
  private idleSinceMs = Infinity;
  private retiresAtMs = Infinity;

  constructor(
    private readonly address: Address,
    private readonly tls: ConnectionOptions | undefined,
    private readonly clock: Clock,
  ) {
    this.name = formatAddress(address);
    this.connection = new Connection('cordwood', {
      tls,
      tlsServerName: tls !== undefined && !isIP(address.host),
      connectTimeout: NEVER_MS,
      requestTimeout: NEVER_MS,
    });
    // The socket's own errors say more.
    this.connection.on('error', () => {});
  }

  /** Whether it takes new requests. It goes by the wall clock, because timers stand still while a laptop sleeps. */
  get isOpen(): boolean {
    return !this.ending && this.clock.nowMs() < Math.min(this.retiresAtMs, this.idleSinceMs + MAX_IDLE_MS);
  }

  get isIdle(): boolean {
    return this.awaited.size === 0;
  }

  get hasEnded(): boolean {
    return this.ending !== null;
  }

  /** TCP and TLS. It waits until it is closed, so the caller sets the limit. */
  connect(): Promise<void> {
    return this.await(NEVER_MS, (resolve) => {
      void this.connection.connect(this.address.host, this.address.port, (error) => {
        if (error) return;
        stage = 'open';
        this.guardReplies();
        resolve();
      });
      const { socket } = this.connection;
      let stage: 'tcp' | 'tls' | 'open' = 'tcp';
      socket.once('connect', () => (stage = stage === 'tcp' && this.tls ? 'tls' : stage));
      socket.on('error', (error: NodeJS.ErrnoException) => {
        if (stage === 'tcp') this.close(networkFailure(this.address, error));
        else if (stage === 'tls') this.close(handshakeFailure(this.address, socket, error));
        else this.close(error.code === 'PLT_KFK_UNEXPECTED_CORRELATION_ID' ? this.foreign() : this.closed());
      });
      socket.once('close', () => this.close(this.closed()));
    });
  }

  async learnVersions(): Promise<void> {
    for (const api of (await this.exchange(ApiVersionsApi, 0, {})).apiKeys) {
      this.offered.set(api.apiKey, { min: api.minVersion, max: api.maxVersion });
    }
  }

  /** The newest that both sides speak, or null. */
  versionOf(key: number, wanted: VersionRange): number | null {
    const offered = this.offered.get(key);
    if (!offered) return null;
    const version = Math.min(offered.max, wanted.max);
    return version >= Math.max(offered.min, wanted.min) ? version : null;
  }

  requireVersion(api: { key: number; name: string }, wanted: VersionRange): number {
    const version = this.versionOf(api.key, wanted);
    if (version !== null) return version;
    const spoken = `Cordwood speaks its versions ${wanted.min} to ${wanted.max}`;
    throw new CordwoodError('refused', `The broker at ${this.name} does not offer ${api.name} (${spoken}).`);
  }

  async exchange<Request, Response>(
    api: ApiCodec<Request, Response>,
    version: number,
    request: NoInfer<Draft<Request>>,
  ): Promise<Response> {
    const isFlexible = version >= api.firstFlexibleVersion;
    const writer = new Writer();
    api.writeRequest(writer, version, request);
    const reply = await this.await<Buffer>(patienceMs(api), (resolve) =>
      this.connection.send(
        api.key,
        version,
        () => LibraryWriter.create().append(Buffer.concat(writer.finish())),
        (_id, _key, _version, body) => body.buffer.buffer,
        isFlexible,
        // The library takes a header's tags for one byte.
        false,
        (error, body) => (error || !body ? this.close(this.closed()) : resolve(body)),
      ),
    );
    try {
      const reader = new Reader(reply);
      if (isFlexible && api.key !== ApiVersionsApi.key) reader.skipTaggedFields();
      const response = api.readResponse(reader, version);
      // A broker that enforces a quota answers at once, and then ignores the connection for this long.
      this.throttleMs = (response as { throttleTimeMs?: number }).throttleTimeMs ?? 0;
      return response;
    } catch (error) {
      const problem = `The ${api.name} reply of ${this.name} is not Kafka's. ${messageOf(error)}.`;
      throw new Failure('foreign', problem, 'bootstrap');
    }
  }

  /** From then on it only finishes what it has begun. */
  retireAt(atMs: number): void {
    this.retiresAtMs = atMs;
  }

  close(reason: CordwoodError = this.closed()): void {
    if (this.ending) return;
    this.ending = reason;
    this.cancelWatch();
    for (const awaited of this.awaited) awaited.reject(reason);
    this.awaited.clear();
    // The error makes the library give up a connection that it is still making. A goodbye could wait for ever.
    this.connection.socket?.destroy(reason);
  }

  private await<Value>(limitMs: number, begin: (resolve: (value: Value) => void) => void): Promise<Value> {
    return new Promise((resolve, reject) => {
      if (this.ending) return reject(this.ending);
      const awaited = { patienceMs: limitMs, reject };
      if (this.awaited.add(awaited).size === 1) this.watch();
      begin((value) => {
        this.awaited.delete(awaited);
        this.watch();
        resolve(value);
      });
    });
  }

  /** Limits silence rather than duration, so that a large reply may take its time over a slow link. */
  private watch(): void {
    this.cancelWatch();
    if (this.ending) return;
    const count = ++this.watchCount;
    const [next] = this.awaited;
    this.idleSinceMs = next ? Infinity : this.clock.nowMs();
    const limitMs = next ? next.patienceMs + this.throttleMs : MAX_IDLE_MS;
    this.cancelWatch = this.clock.after(limitMs, () => {
      // If this thread was busy, the reply may be waiting in the socket.
      void this.clock.yield().then(() => {
        if (count !== this.watchCount) return;
        const seconds = Math.round(limitMs / 1000);
        this.close(new Failure('silent', `${this.name} has not answered for ${seconds} seconds.`));
      });
    });
  }

  private guardReplies(): void {
    const { socket } = this.connection;
    const listeners = socket.listeners('data') as ((chunk: Buffer) => void)[];
    const guard = new FrameGuard();
    socket.removeAllListeners('data').on('data', (chunk: Buffer) => {
      const prefix = guard.badPrefixIn(chunk);
      if (prefix) return this.close(this.badFrame(prefix));
      if (!this.isIdle) this.watch();
      for (const listener of listeners) listener(chunk);
    });
  }

  private badFrame(prefix: Buffer): Failure {
    if (this.offered.size > 0) {
      const limit = `The limit is ${MAX_REPLY_BYTES / 2 ** 20} MiB`;
      return new Failure(
        'foreign',
        `${this.name} began a reply of ${prefix.readUInt32BE()} bytes. ${limit}.`,
      );
    }
    return this.foreign(prefix.toString('latin1') === 'HTTP' ? 'HTTP' : undefined);
  }

  private foreign(protocol = 'another protocol'): Failure {
    const message = `${this.name} is not a Kafka broker: it speaks ${protocol}. Check the port.`;
    return new Failure('foreign', message, 'bootstrap');
  }

  private closed(): Failure {
    return new Failure('closed', `${this.name} closed the connection.`);
  }
}
