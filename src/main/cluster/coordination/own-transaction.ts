import { TRANSACTIONS_TOPIC } from '../../../shared/topic-name.ts';
import type { Partition } from '../../controller/metadata-image.ts';
import { coordinatingPartition, ensureInternalTopic } from '../../coordinator/internal-topics.ts';
import { buildBatch } from '../../format/build-batch.ts';
import type { RecordContent } from '../../format/records.ts';
import { leaderOf, offline } from './coordinators.ts';
import type { LiveCluster } from './live-cluster.ts';

const TIMEOUT_MS = 60_000;

export interface OwnTransaction {
  transactionalId: string;
  records: readonly RecordContent[];
  commit: boolean;
}

/** Takes the steps of a transactional producer, through the real coordinator. */
export async function runTransaction(
  cluster: LiveCluster,
  partition: Partition,
  { transactionalId, records, commit }: OwnTransaction,
): Promise<void> {
  const { controller } = cluster;
  const topic = ensureInternalTopic(TRANSACTIONS_TOPIC, { controller, settings: controller.settings });
  const coordinating = coordinatingPartition(topic, transactionalId);
  const shard = cluster
    .findNode(coordinating.state.leader)
    ?.broker?.services.transactions.shardFor(transactionalId);
  if (!shard) throw offline(coordinating);
  const { producerId, producerEpoch } = await shard.initProducer(transactionalId, TIMEOUT_MS, null);
  const claim = { transactionalId, producerId, producerEpoch };
  const target = { topic: partition.topic.name, partition: partition.index };
  await shard.addPartitions(claim, [target]);

  const leader = leaderOf(cluster, partition);
  if (!leader) throw offline(partition);
  shard.checkEnrolled(claim, target);
  const producer = { id: producerId, epoch: producerEpoch, baseSequence: 0 };
  leader.append(buildBatch(records, { producer, transactional: true }), { waitsForIsr: true });
  await shard.end(claim, commit);
  await shard.whenEnded(transactionalId);
}
