import type { BrokerState } from '../../shared/api/cluster.ts';
import type { Endpoint, ListenerName } from '../broker/api.ts';
import { Broker, type BrokerOptions } from '../broker/broker.ts';
import { type Listener, LOOPBACK } from '../broker/listener.ts';
import type { Replica } from '../replication/replica.ts';
import { catchingClock } from '../system/clock.ts';
import { whenAllSettled } from '../system/disk.ts';
import type { System } from '../system/system.ts';
import type { HostAndPort } from './container-listener.ts';
import type { WatchedDisk } from './storage/watched-disk.ts';
import { Traffic } from './traffic.ts';

export type Port = Pick<Listener, 'port' | 'accept' | 'close'>;
export type Bind = (port: number, listener: ListenerName) => Promise<Port>;

export interface ReplicaFigures {
  logStartOffset: bigint;
  highWatermark: bigint;
  logEndOffset: bigint;
  sizeBytes: number;
  segmentCount: number;
}

/** A broker as the cluster knows it: an id, a port and a folder that outlast any one run. */
export class BrokerNode implements Endpoint {
  readonly id: number;
  readonly host = LOOPBACK;
  readonly logDir: string;
  readonly traffic: Traffic;
  state: BrokerState = 'stopped';
  stateSinceMs = 0;
  /** The current run, once it has loaded. */
  broker: Broker | null = null;
  /** Set when a timer of this run has thrown, and so left its state in doubt. */
  hasFailed = false;
  private readonly listeners = new Map<ListenerName, Port>();
  /** As the last run left them, by topic id and partition, so that the app can show a broker that is down. */
  private lastFigures = new Map<string, ReplicaFigures>();

  constructor(
    private readonly system: System & { disk: WatchedDisk },
    private readonly bind: Bind,
    /** 0 until a free one has been picked; the same from then on. */
    public port: number,
    /** Of its second listener, if it has one. The same goes for that port. */
    readonly forContainers: HostAndPort | null,
    private readonly options: Omit<BrokerOptions, 'onProduced'>,
  ) {
    this.id = options.brokerId;
    this.logDir = options.logDir;
    this.traffic = new Traffic(system.clock);
  }

  figures(topicId: string, index: number): ReplicaFigures | undefined {
    const replica = this.broker?.store.find(topicId, index);
    return replica ? figuresOf(replica) : this.lastFigures.get(`${topicId} ${index}`);
  }

  endpointOn(listener?: ListenerName): Endpoint {
    return listener === 'containers' && this.forContainers ? { id: this.id, ...this.forContainers } : this;
  }

  /** Takes the ports, which `shutDown` frees also if this fails. Clients that connect now wait until `serve`. */
  async listen(): Promise<void> {
    this.port = await this.take(this.port, 'host');
    if (this.forContainers) this.forContainers.port = await this.take(this.forContainers.port, 'containers');
    this.setState('starting');
  }

  async load(): Promise<Broker> {
    const onProduced = (recordCount: number): void => {
      this.traffic.add(recordCount);
      this.options.onActivity();
    };
    const { system } = this;
    await system.disk.rewriteDoubted(this.logDir, system.clock);
    this.hasFailed = false;
    const clock = catchingClock(system.clock, (error) => this.fail(error));
    return (this.broker = await Broker.load({ ...system, clock }, { ...this.options, onProduced }));
  }

  /** Takes up the roles that the controller has just given it. */
  start(): void {
    this.lastFigures.clear();
    this.setState('up');
    this.broker?.start();
  }

  serve(): void {
    const { broker } = this;
    if (!broker) return;
    for (const [name, listener] of this.listeners) listener.accept((socket) => broker.accept(socket, name));
  }

  /** Ends the run but keeps the ports, on which clients wait until the next `serve`. */
  async halt({ flushes }: { flushes: boolean }): Promise<void> {
    const { broker } = this;
    this.broker = null;
    for (const listener of this.listeners.values()) listener.accept(null);
    this.setState('starting');
    await (flushes ? broker?.stop() : broker?.crash());
  }

  /** Connections and replication end at once; the result resolves when the port and files are free. */
  async shutDown(state: 'stopped' | 'crashed'): Promise<void> {
    const { broker } = this;
    const listeners = [...this.listeners.values()];
    for (const replica of broker?.store.all() ?? []) {
      this.lastFigures.set(`${replica.identity.topicId} ${replica.identity.partition}`, figuresOf(replica));
    }
    this.broker = null;
    this.listeners.clear();
    this.setState(state);
    const closing = [
      state === 'stopped' ? broker?.stop() : broker?.crash(),
      ...listeners.map((listener) => listener.close()),
    ].flatMap((step) => step ?? []);
    await whenAllSettled(closing);
  }

  private fail(error: unknown): void {
    if (this.hasFailed) return;
    this.hasFailed = true;
    const cause = error instanceof Error ? error.stack : String(error);
    this.system.log('error', `Broker ${this.id} failed in a timer, and will restart: ${cause}`);
  }

  private async take(port: number, name: ListenerName): Promise<number> {
    const listener = await this.bind(port, name);
    this.listeners.set(name, listener);
    return listener.port;
  }

  private setState(state: BrokerState): void {
    this.state = state;
    this.stateSinceMs = this.system.clock.nowMs();
    this.options.onActivity();
  }
}

function figuresOf({ log, highWatermark }: Replica): ReplicaFigures {
  const { logStartOffset, logEndOffset, sizeBytes, segments } = log;
  return { logStartOffset, highWatermark, logEndOffset, sizeBytes, segmentCount: segments.length };
}
