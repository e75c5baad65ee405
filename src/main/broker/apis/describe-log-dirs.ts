import {
  type DescribeLogDirsPartition,
  DescribeLogDirsApi,
} from '../../protocol/generated/describe-log-dirs.ts';
import { defineApi } from '../api.ts';

export const describeLogDirs = defineApi(DescribeLogDirsApi, {
  versions: { min: 1, max: 4 },
  handle({ topics }, { replicas, logDir }) {
    const wanted =
      topics &&
      new Set(topics.flatMap(({ topic, partitions }) => partitions.map((index) => `${topic}-${index}`)));
    const byTopic = new Map<string, Partial<DescribeLogDirsPartition>[]>();
    for (const { name, identity, log } of replicas.store.all()) {
      if (wanted && !wanted.has(name)) continue;
      const partitions = byTopic.get(identity.topic) ?? [];
      partitions.push({ partitionIndex: identity.partition, partitionSize: BigInt(log.sizeBytes) });
      byTopic.set(identity.topic, partitions);
    }
    return {
      results: [{ logDir, topics: [...byTopic].map(([name, partitions]) => ({ name, partitions })) }],
    };
  },
});
