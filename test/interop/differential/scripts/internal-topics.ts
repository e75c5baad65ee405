import { CreatePartitionsApi } from '../../../../src/main/protocol/generated/create-partitions.ts';
import { DescribeConfigsApi } from '../../../../src/main/protocol/generated/describe-configs.ts';
import { MetadataApi } from '../../../../src/main/protocol/generated/metadata.ts';
import { ProduceApi } from '../../../../src/main/protocol/generated/produce.ts';
import { OFFSETS_TOPIC, TRANSACTIONS_TOPIC } from '../../../../src/shared/topic-name.ts';
import { batch } from '../batch.ts';
import { script, TIMEOUT_MS } from '../stage.ts';

const INTERNAL_TOPICS = [OFFSETS_TOPIC, TRANSACTIONS_TOPIC];

export const internalMetadata = script(MetadataApi, {
  'internal topics': (stage) => stage.ask({ topics: INTERNAL_TOPICS.map((name) => ({ name })) }),
});

export const internalProduce = script(ProduceApi, {
  'internal topics'(stage) {
    const partitionData = [0, 9].map((index) => ({ index, records: batch({ records: [{ key: 'key' }] }) }));
    return stage.ask({
      acks: -1,
      timeoutMs: TIMEOUT_MS,
      topicData: INTERNAL_TOPICS.map((name) => ({ name, partitionData })),
    });
  },
});

export const internalConfigs = script(DescribeConfigsApi, {
  async 'the settings that internal topics are given'(stage) {
    const { results } = await stage.ask({
      resources: INTERNAL_TOPICS.map((resourceName) => ({
        resourceType: 2,
        resourceName,
        configurationKeys: null,
      })),
    });
    return results.map(({ configs }) =>
      Object.fromEntries(
        configs.filter(({ configSource }) => configSource === 1).map(({ name, value }) => [name, value]),
      ),
    );
  },
});

export const internalPartitions = script(CreatePartitionsApi, {
  'more partitions for an internal topic': (stage) =>
    stage.ask({
      topics: INTERNAL_TOPICS.map((name) => ({ name, count: 4, assignments: null })),
      validateOnly: true,
      timeoutMs: TIMEOUT_MS,
    }),
});
