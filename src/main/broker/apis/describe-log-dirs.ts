import { groupBy } from '../../../shared/group-by.ts';
import { DescribeLogDirsApi } from '../../protocol/generated/describe-log-dirs.ts';
import { defineApi } from '../api.ts';

export const describeLogDirs = defineApi(DescribeLogDirsApi, {
  versions: { min: 1, max: 4 },
  handle({ topics }, { replicas, logDir }) {
    const wanted =
      topics &&
      new Set(topics.flatMap(({ topic, partitions }) => partitions.map((index) => `${topic}-${index}`)));
    const byTopic = groupBy(replicas.store.all(), ({ name, identity }) =>
      !wanted || wanted.has(name) ? [identity.topic] : [],
    );
    const described = [...byTopic].map(([name, held]) => ({
      name,
      partitions: held.map(({ identity, log }) => ({
        partitionIndex: identity.partition,
        partitionSize: BigInt(log.sizeBytes),
      })),
    }));
    return { results: [{ logDir, topics: described }] };
  },
});
