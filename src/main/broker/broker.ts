import type { Socket } from 'node:net';
import type { BrokerSettings } from '../controller/config/broker-settings.ts';
import type { Controller } from '../controller/controller.ts';
import { LogDirectory } from '../log/log-directory.ts';
import { errorName } from '../protocol/error-code.ts';
import { ReplicaManager } from '../replication/replica-manager.ts';
import { repeat } from '../system/clock.ts';
import type { Logger } from '../system/logger.ts';
import type { System } from '../system/system.ts';
import type { Endpoint, Services } from './api.ts';
import { Connection } from './connection.ts';
import { Traffic } from './traffic.ts';

const CHECKPOINT_INTERVAL_MS = 5000;
const PRODUCER_EXPIRY_INTERVAL_MS = 600_000;
/** Clients retry some faults for ever, so only this many are logged between two checkpoints. */
const MAX_CLIENT_FAULT_LINES = 10;

export interface BrokerOptions {
  id: number;
  logDir: string;
  clusterId: string;
  settings: BrokerSettings;
  controller: Controller;
  liveBrokers: () => readonly Endpoint[];
  /** Records arrived, or a client came or went. */
  onActivity: () => void;
}

/** One run of one broker, from its start to its stop. It owns every timer, socket and file of that run. */
export class Broker {
  readonly connections = new Set<Connection>();
  readonly traffic: Traffic;
  readonly services: Services;
  private readonly run = new AbortController();
  private readonly faultsLogged = new Set<string>();

  static async start(system: System, options: BrokerOptions): Promise<Broker> {
    const { id, logDir, clusterId, settings, controller } = options;
    const directory = await LogDirectory.open(system, logDir, { clusterId, nodeId: id });
    const replicas = new ReplicaManager(system, {
      brokerId: id,
      directory,
      image: controller.image,
      settings,
    });
    try {
      await replicas.load();
      await replicas.saveCheckpoints();
    } catch (error) {
      await replicas.abandon();
      throw error;
    }
    return new Broker(system, options, replicas);
  }

  private constructor(
    private readonly system: System,
    private readonly options: BrokerOptions,
    readonly replicas: ReplicaManager,
  ) {
    const { clock } = system;
    const { id, clusterId, settings, controller, liveBrokers, onActivity } = options;
    this.traffic = new Traffic(clock);
    this.services = {
      brokerId: id,
      clusterId,
      clock,
      settings,
      controller,
      replicas,
      liveBrokers,
      onProduced: (recordCount) => {
        this.traffic.add(recordCount);
        onActivity();
      },
      onRefused: ({ code, message }, clientId) =>
        this.logClientFault(
          'warning',
          `Refused client "${clientId?.slice(0, 200) ?? ''}" with ${errorName(code)}: ${message}`,
        ),
    };

    const { signal } = this.run;
    controller.onChange((records) => replicas.apply(records), signal);
    repeat(clock, CHECKPOINT_INTERVAL_MS, signal, () => {
      this.faultsLogged.clear();
      void replicas.saveCheckpoints();
    });
    repeat(clock, PRODUCER_EXPIRY_INTERVAL_MS, signal, () => {
      const cutoff = BigInt(clock.nowMs() - settings.number('producer.id.expiration.ms'));
      for (const { log } of replicas.all()) log.producers.expireBefore(cutoff);
    });
  }

  accept(socket: Socket): void {
    if (this.run.signal.aborted) return void socket.destroy();
    const connection = new Connection(socket, this.services, this.logClientFault);
    this.connections.add(connection);
    this.options.onActivity();
    socket.on('close', () => {
      this.connections.delete(connection);
      this.options.onActivity();
    });
  }

  /** Flushes everything, so that the next start scans nothing. */
  stop(): Promise<void> {
    this.halt();
    return this.replicas.close();
  }

  /** Drops connections and memory, and writes nothing more. */
  crash(): Promise<void> {
    this.halt();
    return this.replicas.abandon();
  }

  private halt(): void {
    this.run.abort();
    for (const connection of this.connections) connection.close();
  }

  private readonly logClientFault: Logger = (level, message) => {
    if (this.faultsLogged.has(message) || this.faultsLogged.size >= MAX_CLIENT_FAULT_LINES) return;
    this.faultsLogged.add(message);
    this.system.log(level, message);
  };
}
