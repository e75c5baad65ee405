/** What a restore, a reset and a load share: new partitions take the place of old ones, all or none. */
import { CordwoodError, messageOf } from '../../../shared/errors.ts';
import type { LogEnds } from '../../controller/leadership.ts';
import type { BrokerNode } from '../broker-node.ts';
import type { Cluster } from '../cluster.ts';
import { abortHangingTransactions } from '../coordination/transaction-control.ts';
import { formatContents } from './contents.ts';
import { finishReplacement } from './finish.ts';
import { type Plan, PLAN_FORMAT } from './plan.ts';
import { noteMembers } from './running-clients.ts';
import { stageReplicas } from './stage.ts';
import { stagingPaths } from './staging.ts';

export interface Replacement {
  plan: Omit<Plan, 'formatVersion'>;
  /** Has a folder for each partition that has files. It is only read. */
  source: string;
  /** For the timeline. */
  text: string;
  /** Runs in the instant before the brokers go down, and may still refuse. */
  beforeHalt?: () => void;
  /** Runs once they are up again, before any client is let in. */
  beforeServing?: () => Promise<void>;
}

/** Restarts every broker on its port, which ends all faults. The caller has the cluster's turn. */
export async function replacePartitions(cluster: Cluster, replacement: Replacement): Promise<void> {
  const { controller, system } = cluster;
  const { disk } = system;
  const { source, beforeHalt } = replacement;
  const plan: Plan = { formatVersion: PLAN_FORMAT, ...replacement.plan };
  const paths = stagingPaths(cluster.options.dataFolder);
  const draft = `${paths.moveOutPlan}.tmp`;
  const tidy = async (): Promise<void> => {
    for (const path of [paths.incoming, paths.outgoing]) await disk.removeDirectory(path);
  };
  const down = new Map(cluster.nodes.filter(({ state }) => state !== 'up').map((node) => [node, node.state]));
  await tidy();
  try {
    await stageReplicas(cluster, plan, source);
    disk.writeFile(draft, formatContents(plan));
    await disk.sync(draft);
    for (const node of down.keys()) await takePort(node);
    cluster.requireRunning();
    beforeHalt?.();
    disk.rename(draft, paths.moveOutPlan);
  } catch (error) {
    for (const [node, state] of down) await node.shutDown(state === 'crashed' ? state : 'stopped');
    await tidy().catch(() => {});
    throw error;
  }

  if (plan.replacesEverything) noteMembers(cluster);
  controller.isFrozen = true;
  controller.leadership.stopCluster();
  try {
    // A log that could not be flushed is recovered, as after any crash.
    await Promise.allSettled(cluster.nodes.map((node) => node.halt({ flushes: !plan.replacesEverything })));
    await finishReplacement(cluster);
    await startAgain(cluster, replacement);
  } catch (error) {
    controller.leadership.stopCluster();
    await Promise.allSettled(cluster.nodes.map((node) => node.shutDown('crashed')));
    for (const node of cluster.nodes) cluster.storage.startLater(node);
    throw new CordwoodError(
      'folder-unusable',
      `The brokers stopped while their partitions were being replaced: ${messageOf(error)}. ` +
        'Nothing is lost: it finishes by itself once the disk can be written, or at the next start.',
    );
  }
  await tidy().catch((error: unknown) => {
    system.log('warning', `Could not remove ${paths.outgoing}: ${messageOf(error)}`);
  });
}

async function takePort(node: BrokerNode): Promise<void> {
  await node.listen().catch((error: unknown) => {
    if (!(error instanceof CordwoodError && error.kind === 'port-in-use')) throw error;
    const message = `Broker ${node.id} has to start for this, but another program has its port.`;
    throw new CordwoodError('port-in-use', message);
  });
}

async function startAgain(cluster: Cluster, { text, beforeServing }: Replacement): Promise<void> {
  const { controller, nodes, links } = cluster;
  const logEnds = new Map<number, LogEnds>();
  for (const node of nodes) {
    cluster.requireRunning();
    links.setLatency(node.id, 0);
    logEnds.set(node.id, (await node.load()).logEnds);
  }
  cluster.requireRunning();
  cluster.timeline.report({ kind: 'broker', severity: 'info', brokers: [...logEnds.keys()], text });
  controller.leadership.startCluster(logEnds);
  for (const node of nodes) node.start();
  await beforeServing?.();
  await abortHangingTransactions(cluster);
  await controller.synced();
  for (const node of nodes) node.serve();
}
