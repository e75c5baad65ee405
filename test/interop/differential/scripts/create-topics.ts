import type { Draft } from '../../../../src/main/protocol/api-codec.ts';
import {
  CreateTopicsApi,
  type CreatableTopic,
  type CreateTopicsRequest,
  type CreateTopicsResponse,
} from '../../../../src/main/protocol/generated/create-topics.ts';
import { script, TIMEOUT_MS, type Scenario } from '../stage.ts';

/** DescribeConfigs's script compares the whole list. */
const COMPARED_CONFIGS = new Set(['cleanup.policy', 'retention.ms', 'segment.bytes']);

/** Topics are named after the stage's, with `suffix` or their position appended. */
function creating(
  wanted: (Draft<CreatableTopic> & { suffix?: string })[],
  validateOnly = false,
): Scenario<CreateTopicsRequest, CreateTopicsResponse> {
  return async (stage) => {
    const topics = wanted.map((topic, index) => ({
      name: `${stage.topic}-${topic.suffix ?? index}`,
      numPartitions: 1,
      replicationFactor: 1,
      ...topic,
    }));
    const reply = await stage.ask({ topics, validateOnly, timeoutMs: TIMEOUT_MS });
    for (const topic of reply.topics) {
      topic.configs &&= topic.configs.filter(({ name }) => COMPARED_CONFIGS.has(name));
    }
    return reply;
  };
}

function withConfig(name: string, ...values: (string | null)[]) {
  return values.map((value) => ({ configs: [{ name, value }] }));
}

function assigned(...brokerLists: number[][]) {
  const assignments = brokerLists.map((brokerIds, partitionIndex) => ({ partitionIndex, brokerIds }));
  return { numPartitions: -1, replicationFactor: -1, assignments };
}

export const createTopics = script(CreateTopicsApi, {
  'counts given and left to the broker': creating([
    { numPartitions: 3 },
    { numPartitions: -1, replicationFactor: -1 },
  ]),
  async 'only validating'(stage) {
    const topics = [{}, { numPartitions: 0 }];
    return [await creating(topics, true)(stage), await creating(topics)(stage)];
  },
  async 'a name in use'(stage) {
    await stage.createTopic();
    return creating([{ name: stage.topic }])(stage);
  },
  'a name listed twice': creating([{ suffix: 'same' }, { suffix: 'same' }, {}]),
  async 'a name that collides with another in metrics'(stage) {
    return [await creating([{ suffix: 'a.b' }])(stage), await creating([{ suffix: 'a_b' }])(stage)];
  },
  'illegal names': creating(['', '.', '..', 'a/b', 'é', 'x'.repeat(250)].map((name) => ({ name }))),
  "the metadata log's name": creating([{ name: '__cluster_metadata' }]),
  'no topics': creating([]),
  'bad partition counts': creating([{ numPartitions: 0 }, { numPartitions: -2 }]),
  'a huge partition count': creating([{ numPartitions: 0x7fffffff }]),
  'bad replication factors': creating([0, -2, 2].map((replicationFactor) => ({ replicationFactor }))),
  'an assignment': creating([assigned([0], [0])]),
  'bad assignments': creating([assigned([]), assigned([7]), assigned([0, 0]), assigned([0], [])]),
  'an assignment that skips partition 0': creating([
    { ...assigned(), assignments: [{ partitionIndex: 1, brokerIds: [0] }] },
  ]),
  'an assignment and a count': creating([
    { ...assigned([0]), numPartitions: 1 },
    { ...assigned([0]), replicationFactor: 1 },
  ]),
  'good settings': creating([
    ...withConfig('retention.ms', '-1', '9223372036854775807', ' 5 ', '+5'),
    ...withConfig('cleanup.policy', 'compact,delete', 'compact, delete'),
    ...withConfig('unclean.leader.election.enable', 'TRUE'),
    ...withConfig('min.cleanable.dirty.ratio', '0.25', '1e-1'),
  ]),
  'bad settings': creating([
    ...withConfig('no.such.setting', '1'),
    ...withConfig('retention.ms', 'soon', '', '1.5', '-2', '9223372036854775808', null),
    ...withConfig('segment.bytes', '13', '2147483648'),
    ...withConfig('segment.ms', '0'),
    ...withConfig('segment.index.bytes', '3'),
    ...withConfig('index.interval.bytes', '-1'),
    ...withConfig('max.message.bytes', '-1'),
    ...withConfig('min.insync.replicas', '0'),
    ...withConfig('cleanup.policy', 'shred'),
    ...withConfig('compression.type', 'brotli'),
    ...withConfig('message.timestamp.type', 'createtime'),
    ...withConfig('unclean.leader.election.enable', 'yes'),
    ...withConfig('min.cleanable.dirty.ratio', '1.5'),
  ]),
  'an empty cleanup policy': creating(withConfig('cleanup.policy', '')),
  'a small segment size': creating(withConfig('segment.bytes', '1024')),
});
