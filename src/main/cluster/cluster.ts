import { join } from 'node:path';
import { CordwoodError } from '../../shared/errors.ts';
import type { BrokerSettings } from '../controller/config/broker-settings.ts';
import { Controller } from '../controller/controller.ts';
import type { LogEnds } from '../controller/leadership.ts';
import { orRefusal } from '../protocol/refusal.ts';
import { Links } from '../replication/links.ts';
import { repeat } from '../system/clock.ts';
import type { System } from '../system/system.ts';
import { takeTurns } from '../system/turns.ts';
import { type Bind, BrokerNode } from './broker-node.ts';
import { openDataFolder, refuseOrphanedPartitions, refuseUnfitTopics } from './data-folder.ts';
import { checkContainerListener, containerEndpoint, formatEndpoint } from './container-listener.ts';
import {
  checkBrokersAndPort,
  checkReplicationFactor,
  type ClusterAddress,
  type ClusterOptions,
  DEFAULT_BROKERS,
  REPLICATION_FACTOR,
} from './options.ts';
import { RefusalLog } from './refusal-log.ts';
import { describeDifference, toNewTopic } from './wanted-topics.ts';
import { finishInterrupted } from './replacement/interrupted.ts';
import { StorageKeeper } from './storage/keeper.ts';
import { WatchedDisk } from './storage/watched-disk.ts';
import { Timeline } from './timeline.ts';
import { abortHangingTransactions } from './coordination/transaction-control.ts';

export interface ClusterEnvironment {
  system: System;
  /** As given at start-up. The controller's include what has been changed since. */
  settings: BrokerSettings;
  bind: Bind;
  onChange: (change: 'metadata' | 'data') => void;
}

/** Wires one controller and its brokers together on a data folder whose lock the caller holds. */
export class Cluster {
  /** In order of id. Ids may have gaps, where a broker was removed. */
  nodes: readonly BrokerNode[] = [];
  readonly links: Links;
  readonly refusals: RefusalLog;
  readonly storage: StorageKeeper = new StorageKeeper(this);
  private readonly life = new AbortController();
  private readonly afterOthers = takeTurns();

  static async start(options: ClusterOptions, given: ClusterEnvironment): Promise<Cluster> {
    const { settings, onChange } = given;
    const { clusterId, naming } = await openDataFolder(given.system, options.dataFolder);
    const disk = new WatchedDisk(given.system.disk, options.dataFolder);
    const system = { ...given.system, disk, files: given.system.files.on(disk) };
    const environment = { ...given, system };
    const timeline = new Timeline(system, () => onChange('metadata'));
    const directory = join(options.dataFolder, 'controller');
    const controller = await Controller.open(system, {
      directory,
      clusterId,
      settings,
      naming,
      report: timeline.report,
    });
    const cluster = new Cluster(options, environment, clusterId, controller, timeline);
    try {
      await cluster.open();
    } catch (error) {
      // The first failure is the one to report.
      await cluster.close().catch(() => {});
      throw error;
    }
    return cluster;
  }

  private constructor(
    readonly options: ClusterOptions,
    readonly environment: ClusterEnvironment & { system: { disk: WatchedDisk } },
    readonly clusterId: string,
    readonly controller: Controller,
    readonly timeline: Timeline,
  ) {
    this.links = new Links((id) => controller.leadership.isIsolated(id));
    this.refusals = new RefusalLog(environment.system.clock, () => environment.onChange('data'));
  }

  get system(): System {
    return this.environment.system;
  }

  get disk(): WatchedDisk {
    return this.environment.system.disk;
  }

  get address(): ClusterAddress {
    const forContainers = this.nodes.flatMap((node) => node.forContainers ?? []);
    return {
      bootstrap: this.nodes.map(formatEndpoint).join(','),
      containerBootstrap: forContainers.map(formatEndpoint).join(',') || null,
      brokers: this.nodes.map(({ id, port, logDir }) => ({ id, port, logDir })),
    };
  }

  findNode(id: number): BrokerNode | undefined {
    return this.nodes.find((node) => node.id === id);
  }

  requireNode(id: number): BrokerNode {
    const node = this.findNode(id);
    if (node) return node;
    const ids = this.nodes.map((other) => other.id).join(', ');
    throw new CordwoodError(
      'invalid',
      `There is no broker ${JSON.stringify(id)}. The brokers are ${ids}.`,
      'broker',
    );
  }

  /** A node under the lowest free id, unless given one. It is not yet among `nodes`. */
  newNode(brokerId = freeId(this.nodes)): BrokerNode {
    const { controller, clusterId, links, timeline } = this;
    const { system, bind, onChange } = this.environment;
    const { port, dataFolder } = this.options;
    checkBrokersAndPort(brokerId + 1, port);
    checkContainerListener(this.options, brokerId + 1);
    const forContainers = containerEndpoint(this.options, brokerId);
    return new BrokerNode(system, bind, port === 0 ? 0 : port + brokerId, forContainers, {
      brokerId,
      logDir: join(dataFolder, `broker-${brokerId}`),
      clusterId,
      settings: controller.configs.settingsOf(brokerId),
      controller,
      links,
      report: timeline.report,
      noteRefusal: (refused) => this.refusals.note(brokerId, refused),
      liveBrokers: (listener) =>
        this.nodes.filter(({ state }) => state === 'up').map((node) => node.endpointOn(listener)),
      reach: (id) =>
        id === brokerId || links.reach(brokerId, id) ? (this.findNode(id)?.broker?.services ?? null) : null,
      onActivity: () => onChange('data'),
    });
  }

  enlist(node: BrokerNode): void {
    this.nodes = [...this.nodes, node].sort((a, b) => a.id - b.id);
  }

  /** Starts and stops take time, so they run one after another, each on the state that the last one left. */
  inTurn<Value>(action: () => Promise<Value> | Value): Promise<Value> {
    return this.afterOthers(() => {
      this.requireRunning();
      return action();
    });
  }

  requireRunning(): void {
    if (this.life.signal.aborted) throw new CordwoodError('not-running', 'The cluster has stopped.');
  }

  /** Between two slices of long work, which ends here if the cluster has lost its folder. */
  async pause(): Promise<void> {
    await this.system.clock.yield();
    this.requireRunning();
  }

  /** Nobody hands over leadership, so the ISRs stay as they are for the next start. */
  close(): Promise<void> {
    return this.inTurn(async () => {
      this.life.abort();
      const stopping = this.nodes.map((node) => node.shutDown('stopped'));
      await Promise.allSettled(stopping);
      await this.controller.close();
      await Promise.all(stopping);
    });
  }

  /** Lets go of every port and file at once, and writes nothing more. */
  async abandon(): Promise<void> {
    this.life.abort();
    await Promise.all([...this.nodes.map((node) => node.shutDown('crashed')), this.controller.abandon()]);
  }

  private async open(): Promise<void> {
    const { controller, options } = this;
    const { system, settings, onChange } = this.environment;
    refuseUnfitTopics(controller, options.dataFolder);
    await finishInterrupted(this);
    const stored = controller.image.brokerIds;
    const count = this.brokerCount();
    for (const id of stored) this.enlist(this.newNode(id));
    while (this.nodes.length < count) this.enlist(this.newNode());

    if (stored.length === 0) refuseOrphanedPartitions(system.disk, options.dataFolder);
    // A start that is refused must leave no new broker or topic behind.
    const wanted = new Map(options.topics?.map((topic) => [topic.name, topic]));
    const topics = [...wanted.values()]
      .filter(({ name }) => !controller.image.topicNamed(name))
      .map(toNewTopic);
    controller.checkTopics(
      topics,
      this.nodes.map(({ id }) => id),
    );
    checkReplicationFactor(
      settings.defaultReplicationFactor(count),
      count,
      options.settingPlaces?.[REPLICATION_FACTOR],
    );

    for (const topic of wanted.values()) {
      const difference = describeDifference(topic, controller);
      if (difference) system.log('warning', difference);
    }

    const outranked = controller.configs.outrankedAtStartup();
    if (outranked.length > 0) {
      system.log(
        'warning',
        `These settings were changed on an earlier run, which outranks the values given now: ${outranked.join(', ')}.`,
      );
    }

    // Ports come first, so that one in use is reported before a long recovery, not after.
    for (const node of this.nodes) await node.listen();
    const logEnds = new Map<number, LogEnds>();
    for (const node of this.nodes) logEnds.set(node.id, (await node.load()).logEnds);
    for (const { id } of this.nodes) if (!stored.includes(id)) controller.addBroker(id);
    // Partitions without any metadata would stop the next start.
    await controller.synced();
    controller.leadership.startCluster(logEnds);
    for (const node of this.nodes) node.start();

    controller.onChange(() => onChange('metadata'), this.life.signal);
    this.watchLeaders();
    for (const topic of topics) controller.createTopic(topic);
    await abortHangingTransactions(this);
    await controller.synced();
    this.storage.start(this.life.signal);
    for (const node of this.nodes) node.serve();
  }

  private watchLeaders(): void {
    const { leadership } = this.controller;
    const { system, settings } = this.environment;
    // Seconds are counted as they tick, so that waking from sleep sets off no election.
    let seconds = 0;
    repeat(system.clock, 1000, this.life.signal, () => {
      leadership.catchUp();
      const isDue = ++seconds % settings.number('leader.imbalance.check.interval.seconds') === 0;
      if (isDue && settings.flag('auto.leader.rebalance.enable')) {
        orRefusal(() => leadership.electAllPreferred());
      }
    });
  }

  private brokerCount(): number {
    const { brokers, port, dataFolder } = this.options;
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

function freeId(nodes: readonly BrokerNode[]): number {
  const gap = nodes.findIndex(({ id }, place) => id !== place);
  return gap < 0 ? nodes.length : gap;
}
