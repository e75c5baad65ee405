/** What the app's buttons do to a partition's or a topic's segments. A preview runs the same code, and only counts. */
import type { CleanupAction, CleanupReport, PartitionCleanup } from '../../../shared/api/cleanup.ts';
import { CordwoodError } from '../../../shared/errors.ts';
import { isInternalTopic } from '../../../shared/topic-name.ts';
import { toLogConfig } from '../../controller/config/topic-config.ts';
import { nameOf, type Partition, requirePartition, type Topic } from '../../controller/metadata-image.ts';
import { Interrupted } from '../../log/chores.ts';
import { storageRefusal } from '../../log/storage-refusal.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Cluster } from '../cluster.ts';
import { liveReplicas } from '../live-replicas.ts';
import { ACTIONS, type Outcome } from './actions.ts';
import { summarize } from './summary.ts';

/** Each may hold timers and a queue entry on every broker. */
const PARTITIONS_AT_ONCE = 100;

export interface CleanupRequest {
  action: CleanupAction;
  topic: string;
  partition?: number;
  rollFirst?: boolean;
}

export async function cleanUp(
  cluster: Cluster,
  request: CleanupRequest,
  isPreview: boolean,
): Promise<CleanupReport> {
  const { action, partition } = request;
  const topic = cluster.controller.requireTopic(request.topic);
  refuseUnsuited(cluster, topic, action);
  const indexes =
    partition === undefined ? [...topic.partitions.keys()] : [requirePartition(topic, partition).index];
  const partitions: PartitionCleanup[] = [];
  while (indexes.length > 0) {
    const some = indexes.splice(0, PARTITIONS_AT_ONCE).map((index) => requirePartition(topic, index));
    partitions.push(
      ...(await Promise.all(some.map((each) => cleanUpOne(cluster, each, request, isPreview)))),
    );
    if (indexes.length > 0) await cluster.environment.system.clock.yield();
  }
  const subject = partition === undefined ? topic.name : nameOf({ topic, index: partition });
  const report = summarize(action, subject, partitions, isPreview);
  if (report.hasEffect && !isPreview) {
    const brokers = [...new Set(partitions.flatMap((each) => each.brokers))];
    cluster.timeline.report({ kind: 'cleanup', severity: 'info', brokers, text: report.summary });
  }
  return report;
}

function refuseUnsuited({ environment }: Cluster, { name, configs }: Topic, action: CleanupAction): void {
  const config = toLogConfig(configs, environment.settings);
  if (action === 'empty' && isInternalTopic(name)) {
    throw new CordwoodError('refused', `${name} holds the cluster's own state, and cannot be emptied.`);
  }
  const policy = action === 'compact' ? 'compact' : 'delete';
  if ((action === 'compact' || action === 'retention') && !config[policy]) {
    throw new CordwoodError('refused', `The cleanup.policy of ${name} does not include ${policy}.`);
  }
}

async function cleanUpOne(
  cluster: Cluster,
  partition: Partition,
  { action, rollFirst = false }: CleanupRequest,
  isPreview: boolean,
): Promise<PartitionCleanup> {
  const replicas = liveReplicas(cluster, partition);
  const brokers = replicas.map(({ replica }) => replica.brokerId);
  const answer = (outcome: Outcome): PartitionCleanup => ({
    partition: partition.index,
    brokers,
    offsets: null,
    segments: 0,
    freedBytes: 0,
    removed: null,
    note: null,
    ...outcome,
  });
  const [first] = replicas;
  if (first?.replica.brokerId !== partition.state.leader) {
    return answer({ note: 'The partition is offline.' });
  }
  try {
    const leader = first.manager.requireLeader(partition.topic, partition.index);
    const { clock } = cluster.environment.system;
    return answer(
      await ACTIONS[action]({ leader, manager: first.manager, replicas, clock, rollFirst, isPreview }),
    );
  } catch (error) {
    if (error instanceof Interrupted) {
      return answer({ note: 'The log changed meanwhile, so the work stopped early. Try again.' });
    }
    const refusal = storageRefusal(error, nameOf(partition));
    if (refusal instanceof Refusal) return answer({ note: refusal.message });
    throw error;
  }
}
