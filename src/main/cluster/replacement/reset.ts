import { isDeepStrictEqual } from 'node:util';
import type { ResetReport } from '../../../shared/api/snapshots.ts';
import { CordwoodError } from '../../../shared/errors.ts';
import { isInternalTopic } from '../../../shared/topic-name.ts';
import type { Topic } from '../../controller/metadata-image.ts';
import type { Transaction } from '../../transactions/transaction-store.ts';
import type { Cluster } from '../cluster.ts';
import { emptyPartition } from './contents.ts';
import { configsOf, homeOf } from './describe.ts';
import type { Plan } from './plan.ts';
import { replacePartitions } from './replace.ts';
import { knownTransactions, welcomeClients } from './running-clients.ts';

/** Kept topics keep their ids, so that a running client takes an empty one for the same log, truncated. */
export async function resetCluster(cluster: Cluster, keepTopics: boolean): Promise<ResetReport> {
  const { image } = cluster.controller;
  const ownTopics = (): Topic[] => [...image.topics()].filter(({ name }) => !isInternalTopic(name));
  const whatStays = (): Pick<Plan, 'topics' | 'configs'> => ({
    topics: (keepTopics ? ownTopics() : []).map(({ id, name, configs, partitions }) => ({
      id,
      name,
      configs,
      partitions: partitions.map((state, index) => emptyPartition(index, homeOf(state))),
    })),
    configs: configsOf(image, 'broker'),
  });
  const kept = whatStays();
  let topicCount = 0;
  let transactions: Transaction[] = [];
  await replacePartitions(cluster, {
    plan: {
      replacesEverything: true,
      plannedAtMs: cluster.system.clock.nowMs(),
      ...kept,
      producerIdsReservedBelow: 0,
    },
    source: cluster.options.dataFolder,
    text: keepTopics ? 'The cluster was reset, and kept its topics.' : 'The cluster was reset.',
    beforeHalt() {
      // Clients were served while the plan was being written.
      if (!isDeepStrictEqual(whatStays(), kept)) {
        throw new CordwoodError(
          'refused',
          'Topics or settings changed during the reset. Nothing was reset, so try again.',
        );
      }
      topicCount = ownTopics().length;
      transactions = keepTopics ? knownTransactions(cluster) : [];
    },
    beforeServing: () => welcomeClients(cluster, transactions),
  });
  return { keptTopicCount: kept.topics.length, deletedTopicCount: topicCount - kept.topics.length };
}
