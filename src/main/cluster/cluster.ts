import { join } from 'node:path';
import { CordwoodError } from '../../shared/errors.ts';
import type { Endpoint } from '../broker/api.ts';
import { Broker } from '../broker/broker.ts';
import { type Listener, LOOPBACK } from '../broker/listener.ts';
import type { BrokerSettings } from '../controller/config/broker-settings.ts';
import { Controller } from '../controller/controller.ts';
import type { System } from '../system/system.ts';
import { openDataFolder } from './data-folder.ts';
import { checkBrokersAndPort, type ClusterAddress, type ClusterOptions, DEFAULT_BROKERS } from './options.ts';

export type Port = Pick<Listener, 'port' | 'accept' | 'close'>;

export interface ClusterEnvironment {
  system: System;
  settings: BrokerSettings;
  bind: (port: number) => Promise<Port>;
  onChange: (change: 'metadata' | 'data') => void;
}

export interface BrokerNode extends Endpoint {
  logDir: string;
  broker: Broker;
}

/** Wires one controller and its brokers together on a data folder whose lock the caller holds. */
export class Cluster {
  /** By broker id. */
  readonly nodes: BrokerNode[] = [];
  private readonly ports: Port[] = [];
  private readonly life = new AbortController();

  static async start(options: ClusterOptions, environment: ClusterEnvironment): Promise<Cluster> {
    const { system, settings } = environment;
    const { clusterId, foldsCase } = await openDataFolder(system, options.dataFolder);
    const directory = join(options.dataFolder, 'controller');
    const controller = await Controller.open(system, { directory, clusterId, settings, foldsCase });
    const cluster = new Cluster(environment, clusterId, controller);
    try {
      await cluster.open(options);
    } catch (error) {
      // The first failure is the one to report.
      await cluster.close().catch(() => {});
      throw error;
    }
    return cluster;
  }

  private constructor(
    readonly environment: ClusterEnvironment,
    readonly clusterId: string,
    readonly controller: Controller,
  ) {}

  get address(): ClusterAddress {
    return {
      bootstrap: this.nodes.map(({ host, port }) => `${host}:${port}`).join(','),
      brokers: this.nodes.map(({ id, port, logDir }) => ({ id, port, logDir })),
    };
  }

  async close(): Promise<void> {
    this.life.abort();
    const stopping = [
      ...this.nodes.map(({ broker }) => broker.stop()),
      ...this.ports.map((port) => port.close()),
    ];
    await Promise.allSettled(stopping);
    await this.controller.close();
    await Promise.all(stopping);
  }

  private async open(options: ClusterOptions): Promise<void> {
    const { controller, clusterId } = this;
    const { system, settings, bind, onChange } = this.environment;
    const ids = Array.from({ length: this.brokerCount(options) }, (_, id) => id);
    // Ports come first, so that one in use is reported before a long recovery, not after.
    for (const id of ids) this.ports.push(await bind(options.port === 0 ? 0 : options.port + id));

    controller.begin(ids);
    for (const [id, { port }] of this.ports.entries()) {
      const logDir = join(options.dataFolder, `broker-${id}`);
      const broker = await Broker.start(system, {
        id,
        logDir,
        clusterId,
        settings,
        controller,
        liveBrokers: () => this.nodes,
        onActivity: () => onChange('data'),
      });
      this.nodes.push({ id, host: LOOPBACK, port, logDir, broker });
    }
    controller.onChange(() => onChange('metadata'), this.life.signal);
    for (const topic of options.topics ?? []) {
      if (!controller.image.topicNamed(topic.name)) controller.createTopic(topic);
    }
    await Promise.all([controller.synced(), system.disk.sync(options.dataFolder)]);
    for (const { id, broker } of this.nodes) this.ports[id]?.accept((socket) => broker.accept(socket));
  }

  private brokerCount({ brokers, port, dataFolder }: ClusterOptions): number {
    const stored = this.controller.image.brokerIds.length;
    const count = brokers ?? (stored || DEFAULT_BROKERS);
    checkBrokersAndPort(count, port);
    if (count >= stored) return count;
    throw new CordwoodError(
      'invalid',
      `${dataFolder} holds ${stored} brokers, and starting only ${count} would hide the others' partitions. ` +
        `Start ${stored} or more, or choose another data folder.`,
      'brokers',
    );
  }
}
