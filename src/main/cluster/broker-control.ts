import type { Fault } from '../../shared/api/cluster.ts';
import { CordwoodError, messageOf } from '../../shared/errors.ts';
import { MAX_LATENCY_MS } from '../../shared/limits.ts';
import type { Happening } from '../controller/happenings.ts';
import type { BrokerNode } from './broker-node.ts';
import type { ClusterParts } from './cluster-parts.ts';
import { type ClusterAddress, REPLICATION_FACTOR } from './options.ts';
import { finishInterrupted } from './replacement/interrupted.ts';

/** What can be done to a broker, from the app, the CLI or the library. Each resolves once it has taken effect. */
export interface BrokerControl {
  /** False if the broker was in that state already. */
  applyFault(brokerId: number, fault: Fault): Promise<boolean>;
  setLatency(brokerId: number, latencyMs: number): Promise<void>;
  addBroker(): Promise<ClusterAddress['brokers'][number]>;
  removeBroker(brokerId: number): Promise<void>;
}

/** `crashed` is how the timeline tells of a crash, after the broker's name. */
export function controlBrokers(cluster: ClusterParts, crashed = 'crashed'): BrokerControl {
  const { controller, links } = cluster;
  const { leadership } = controller;
  const { disk, clock } = cluster.environment.system;
  const announce = ({ id }: BrokerNode, severity: Happening['severity'], what: string): void =>
    cluster.timeline.report({ kind: 'broker', severity, brokers: [id], text: `Broker ${id} ${what}.` });

  async function start(node: BrokerNode, register = (): void => {}): Promise<void> {
    const before = node.state === 'crashed' ? 'crashed' : 'stopped';
    // A start deletes the folders that the metadata has given up, so that must be on the device.
    await controller.synced();
    if (controller.isFrozen) await finishInterrupted(cluster);
    try {
      await node.listen();
      const { logEnds } = await node.load();
      // The folder may have passed to another process meanwhile.
      cluster.requireRunning();
      register();
      // This throws if the metadata cannot be written, and then there is no start to announce.
      leadership.settle();
      announce(node, 'info', before === 'crashed' ? 'recovered its logs and started' : 'started');
      leadership.brokerUp(node.id, logEnds);
    } catch (error) {
      await node.shutDown(before).catch(() => {});
      if (!(error instanceof CordwoodError && error.kind === 'port-in-use')) throw error;
      const { port } = node.endpointOn(error.field === 'port' ? 'host' : 'containers');
      throw new CordwoodError(
        'port-in-use',
        `Broker ${node.id} cannot start, because another program has port ${port}.`,
      );
    }
    node.start();
    node.serve();
  }

  async function stop(node: BrokerNode): Promise<void> {
    announce(node, 'warning', 'stopped');
    leadership.brokerDown(node.id, `broker ${node.id} stopped`);
    // Its waiting requests learn of the new leaders before their connections close.
    await clock.yield();
    await node.shutDown('stopped').catch((error: unknown) => {
      announce(
        node,
        'danger',
        `could not flush its logs, and will recover them when it starts: ${messageOf(error)}`,
      );
    });
  }

  function crash(node: BrokerNode): Promise<void> {
    announce(node, 'danger', crashed);
    const released = node.shutDown('crashed');
    leadership.brokerDown(node.id, `broker ${node.id} crashed`);
    return released;
  }

  function setIsolated(node: BrokerNode, isolated: boolean): void {
    announce(
      node,
      isolated ? 'warning' : 'info',
      isolated ? 'was cut off from replication' : 'rejoined replication',
    );
    leadership.setIsolated(node.id, isolated);
    links.wakeAll();
  }

  const faults: Record<
    Fault,
    { applies: (node: BrokerNode) => boolean; apply: (node: BrokerNode) => Promise<void> | void }
  > = {
    stop: { applies: ({ state }) => state === 'up', apply: stop },
    crash: { applies: ({ state }) => state === 'up', apply: crash },
    start: { applies: ({ state }) => state !== 'up', apply: start },
    isolate: { applies: ({ id }) => !leadership.isIsolated(id), apply: (node) => setIsolated(node, true) },
    rejoin: { applies: ({ id }) => leadership.isIsolated(id), apply: (node) => setIsolated(node, false) },
  };

  return {
    applyFault: (brokerId, fault) =>
      cluster.inTurn(async () => {
        const node = cluster.requireNode(brokerId);
        if (!faults[fault].applies(node)) return false;
        await faults[fault].apply(node);
        return true;
      }),

    setLatency: (brokerId, latencyMs) =>
      cluster.inTurn(() => {
        const node = cluster.requireNode(brokerId);
        if (!Number.isInteger(latencyMs) || latencyMs < 0 || latencyMs > MAX_LATENCY_MS) {
          throw new CordwoodError(
            'invalid',
            `A latency is a whole number of milliseconds from 0 to ${MAX_LATENCY_MS}.`,
            'latencyMs',
          );
        }
        if (latencyMs === links.latencyMs(brokerId)) return;
        announce(
          node,
          latencyMs > 0 ? 'warning' : 'info',
          latencyMs > 0 ? `was slowed by ${latencyMs} ms` : 'is no longer slowed',
        );
        links.setLatency(brokerId, latencyMs);
        for (const connection of node.broker?.connections ?? []) connection.hurry();
        links.wakeAll();
      }),

    addBroker: () =>
      cluster.inTurn(async () => {
        const node = cluster.newNode();
        await start(node, () => {
          controller.addBroker(node.id);
          cluster.enlist(node);
        });
        await controller.synced();
        return { id: node.id, port: node.port, logDir: node.logDir };
      }),

    removeBroker: (brokerId) =>
      cluster.inTurn(async () => {
        const node = cluster.requireNode(brokerId);
        refuseUnstartable(cluster);
        controller.removeBroker(brokerId);
        cluster.nodes = cluster.nodes.filter((other) => other !== node);
        leadership.brokerDown(brokerId, 'it was removed');
        leadership.setIsolated(brokerId, false);
        links.setLatency(brokerId, 0);
        announce(node, 'info', 'was removed');
        await Promise.all([node.shutDown('stopped'), controller.synced()]);
        // A folder in it was set aside or left behind, and may hold the only copy of something.
        const isEmpty =
          disk.size(node.logDir) !== null && !disk.list(node.logDir).some(({ isDirectory }) => isDirectory);
        if (isEmpty) await disk.removeDirectory(node.logDir);
      }),
  };
}

/** A settings file is read again at the next start, which would fail with one broker fewer. */
function refuseUnstartable({ options, environment, nodes }: ClusterParts): void {
  const place = options.settingPlaces?.[REPLICATION_FACTOR];
  const factor = environment.settings.number(REPLICATION_FACTOR);
  if (place === undefined || factor < nodes.length || nodes.length === 1) return;
  throw new CordwoodError(
    'refused',
    `${place}: ${REPLICATION_FACTOR} is ${factor}, so the cluster could not start with fewer brokers. Lower it first.`,
  );
}
