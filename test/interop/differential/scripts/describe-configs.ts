import {
  DescribeConfigsApi,
  type DescribeConfigsRequest,
  type DescribeConfigsResponse,
} from '../../../../src/main/protocol/generated/describe-configs.ts';
import { script, type Scenario } from '../stage.ts';

const TOPIC = 2;
const BROKER = 4;

/** A null name stands for the stage's topic. */
function describing(
  resourceType: number,
  name: string | null,
  configurationKeys: string[] | null,
  includeSynonyms = false,
): Scenario<DescribeConfigsRequest, DescribeConfigsResponse> {
  return async (stage) => {
    await stage.createTopic(1, { 'segment.bytes': '2000000' });
    const resources = [{ resourceType, resourceName: name ?? stage.topic, configurationKeys }];
    return stage.ask({ resources, includeSynonyms });
  };
}

export const describeConfigs = script(DescribeConfigsApi, {
  'all settings of a topic': describing(TOPIC, null, null),
  'some settings of a topic': describing(TOPIC, null, ['segment.bytes', 'cleanup.policy', 'no.such.setting']),
  async 'an empty list of settings'(stage) {
    const { results } = (await describing(TOPIC, null, [])(stage)) as DescribeConfigsResponse;
    return { meansAll: results[0]!.configs.length > 10 };
  },
  synonyms: describing(TOPIC, null, ['segment.bytes', 'cleanup.policy'], true),
  'an unknown topic': describing(TOPIC, 'absent', null),
  'an illegal topic name': describing(TOPIC, 'a/b', null),
  'some settings of the broker': describing(BROKER, '0', [
    'auto.create.topics.enable',
    'log.segment.bytes',
    'message.max.bytes',
    'num.partitions',
  ]),
  'the defaults of all brokers': describing(BROKER, '', ['log.segment.bytes']),
  'another broker': describing(BROKER, '7', null),
  'a broker id that is no number': describing(BROKER, 'first', null),
  'an unknown kind of resource': describing(99, 'any', null),
});
