import { setMaxListeners } from 'node:events';
import type { Socket } from 'node:net';
import type { LogEnds } from '../controller/leadership.ts';
import { groupCoordinator } from '../groups/coordinator.ts';
import { LogDirectory } from '../log/log-directory.ts';
import { missingOffsets } from '../log/missing-offsets.ts';
import { ReplicaManager, type ReplicaManagerOptions } from '../replication/replica-manager.ts';
import { ReplicaStore } from '../replication/replica-store.ts';
import { repeat } from '../system/clock.ts';
import type { Logger, LogLevel } from '../system/logger.ts';
import type { System } from '../system/system.ts';
import { transactionCoordinator } from '../transactions/coordinator.ts';
import { CloseConnection, type Endpoint, type ListenerName, type Services } from './api.ts';
import { Connection } from './connection.ts';
import { type Refused } from './refusals/refusal-reporter.ts';

const CHECKPOINT_INTERVAL_MS = 5000;
const PRODUCER_EXPIRY_INTERVAL_MS = 600_000;
/** Clients can be at fault at any rate, so only this many are logged between two checkpoints. */
const MAX_CLIENT_FAULT_LINES = 10;

export interface BrokerOptions extends ReplicaManagerOptions {
  logDir: string;
  clusterId: string;
  reach: Services['reach'];
  liveBrokers: (listener?: ListenerName) => readonly Endpoint[];
  onProduced: (recordCount: number) => void;
  /** Says whether it is the first of its kind. */
  noteRefusal: (refused: Refused) => boolean;
}

/** One run of one broker, from its start to its stop. It owns every timer, socket and file of that run. */
export class Broker {
  readonly connections = new Set<Connection>();
  readonly services: Services;
  private readonly run = new AbortController();
  /** By level, so that refusals cannot crowd out a bug's stack. */
  private readonly faultsLogged = new Map<LogLevel, Set<string>>();

  /** Opens and recovers the logs. The broker does nothing with them until `start`. */
  static async load(system: System, options: BrokerOptions): Promise<Broker> {
    const { brokerId, logDir, clusterId, settings, controller } = options;
    const directory = await LogDirectory.open(system, logDir, { clusterId, nodeId: brokerId });
    const store = new ReplicaStore(system, { brokerId, directory, controller, settings });
    try {
      await store.load();
      controller.leadership.dropDamaged(brokerId, store.findDamaged());
    } catch (error) {
      await store.abandon();
      throw error;
    }
    return new Broker(system, options, store);
  }

  private constructor(
    private readonly system: System,
    private readonly options: BrokerOptions,
    readonly store: ReplicaStore,
  ) {
    const replicas = new ReplicaManager(system, store, options);
    const host = { ...options, system, replicas };
    this.services = {
      ...options,
      clock: system.clock,
      replicas,
      groups: groupCoordinator(host),
      transactions: transactionCoordinator(host, (id) => options.reach(id)?.replicas ?? null),
    };
  }

  readonly logEnds: LogEnds = (topic, index) => {
    const log = this.store.find(topic.id, index)?.log;
    return {
      epoch: log?.epochs.latest ?? -1,
      endOffset: log?.logEndOffset ?? 0n,
      sizeBytes: log?.sizeBytes ?? 0,
      missingOffsets: () => (log ? missingOffsets(log.segments, log.deletedBelow) : 0n),
    };
  };

  /** The controller must know that the broker is up, in this same synchronous step. */
  start(): void {
    const { store } = this;
    const { clock, settings, replicas, groups, transactions } = this.services;
    const { signal } = this.run;
    // Every timer of the run listens, which is more than Node expects.
    setMaxListeners(0, signal);
    replicas.start(signal);
    groups.start(signal);
    transactions.start(signal);
    repeat(clock, CHECKPOINT_INTERVAL_MS, signal, () => {
      this.faultsLogged.clear();
      store.saveCheckpoints();
    });
    repeat(clock, PRODUCER_EXPIRY_INTERVAL_MS, signal, () => {
      const cutoff = BigInt(clock.nowMs() - settings.number('producer.id.expiration.ms'));
      for (const { log } of store.all()) log.producers.expireBefore(cutoff);
    });
  }

  accept(socket: Socket, listener: ListenerName): void {
    if (this.run.signal.aborted) return void socket.destroy();
    const { brokerId, links, settings, liveBrokers, onActivity } = this.options;
    const services: Services = { ...this.services, liveBrokers: () => liveBrokers(listener) };
    const connection = new Connection(socket, services, {
      onRefused: this.onRefused,
      onBug: (error) =>
        this.logClientFault(
          'error',
          `Broker ${brokerId} failed on a request: ${error instanceof Error ? error.stack : String(error)}`,
        ),
      latencyMs: () => links.latencyMs(brokerId),
    });
    const maxConnections = settings.number('max.connections');
    if (this.connections.size >= maxConnections) {
      const advice = 'Raise max.connections, or close the clients that are no longer used.';
      return connection.refuse(
        new CloseConnection(
          `the broker has as many connections as max.connections allows: ${maxConnections}`,
          advice,
        ),
      );
    }
    this.connections.add(connection);
    onActivity();
    socket.on('close', () => {
      this.connections.delete(connection);
      onActivity();
    });
  }

  /** Flushes everything, so that the next start scans nothing. */
  stop(): Promise<void> {
    this.halt();
    return this.store.close();
  }

  /** Drops connections and memory, and writes nothing more. */
  crash(): Promise<void> {
    this.halt();
    return this.store.abandon();
  }

  private halt(): void {
    this.run.abort();
    for (const connection of this.connections) connection.close();
  }

  private readonly onRefused = (refused: Refused): void => {
    if (!this.options.noteRefusal(refused)) return;
    const { clientId, address, api, error, subject, topic, reason, advice } = refused;
    const who = clientId === null ? `a client at ${address}` : `client "${clientId}"`;
    const about = [api, subject, topic].filter(Boolean).join(', ');
    this.logClientFault(
      'warning',
      `Refused ${who} ${error ? `with ${error}` : 'and closed the connection'}${about && ` (${about})`}: ${reason} ${advice}`,
    );
  };

  private readonly logClientFault: Logger = (level, message) => {
    const logged = this.faultsLogged.get(level) ?? new Set();
    if (logged.has(message) || logged.size >= MAX_CLIENT_FAULT_LINES) return;
    this.faultsLogged.set(level, logged.add(message));
    this.system.log(level, message);
  };
}
