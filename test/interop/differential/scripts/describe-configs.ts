import { brokerDefinitions } from '../../../../src/main/controller/config/broker-settings.ts';
import {
  DescribeConfigsApi,
  type DescribeConfigsRequest,
  type DescribeConfigsResponse,
} from '../../../../src/main/protocol/generated/describe-configs.ts';
import { BROKER, BROKER_LOGGER, GROUP, TOPIC, whileConfigured } from '../configs.ts';
import { script, type Scenario } from '../stage.ts';

type Describing = Scenario<DescribeConfigsRequest, DescribeConfigsResponse>;

const THROTTLE = 'leader.replication.throttled.rate';
const LAYERED = ['log.retention.ms', 'log.retention.hours', 'log.segment.bytes', THROTTLE];

/** A null name stands for the stage's topic. */
function describing(
  resourceType: number,
  name: string | null,
  configurationKeys: string[] | null,
  includeSynonyms = false,
): Describing {
  return async (stage) => {
    await stage.createTopic(1, { 'segment.bytes': '2000000' });
    const resources = [{ resourceType, resourceName: name ?? stage.topic, configurationKeys }];
    return stage.ask({ resources, includeSynonyms });
  };
}

/** With values for all brokers, and another for this one. */
function layered(scenario: Describing): Describing {
  const forAll = { 'log.retention.ms': '900000000', 'log.segment.bytes': '3000000', [THROTTLE]: '5000000' };
  return (stage) =>
    whileConfigured(stage, { resourceType: BROKER, resourceName: '' }, forAll, () =>
      whileConfigured(
        stage,
        { resourceType: BROKER, resourceName: '0' },
        { 'log.segment.bytes': '4000000' },
        () => scenario(stage),
      ),
    );
}

export const describeConfigs = script(DescribeConfigsApi, {
  'all settings of a topic': describing(TOPIC, null, null),
  'some settings of a topic': describing(TOPIC, null, ['segment.bytes', 'cleanup.policy', 'no.such.setting']),
  async 'an empty list of settings'(stage) {
    const { results } = (await describing(TOPIC, null, [])(stage)) as DescribeConfigsResponse;
    return { meansAll: results[0]!.configs.length > 10 };
  },
  synonyms: describing(TOPIC, null, ['segment.bytes', 'cleanup.policy'], true),
  'the synonyms of every setting of a topic': describing(TOPIC, null, null, true),
  async 'which settings of the broker can change'(stage) {
    const { results } = (await describing(BROKER, '0', [...brokerDefinitions.keys()])(
      stage,
    )) as DescribeConfigsResponse;
    return { configs: results[0]!.configs.map(({ name, readOnly }) => ({ name, readOnly })) };
  },
  'times in several units': describing(
    BROKER,
    '0',
    [
      'log.flush.interval.ms',
      'log.retention.hours',
      'log.retention.minutes',
      'log.retention.ms',
      'log.roll.hours',
      'log.roll.ms',
    ],
    true,
  ),
  'layers, seen from a topic': layered(describing(TOPIC, null, ['segment.bytes', 'retention.ms'], true)),
  'layers, seen from the broker': layered(describing(BROKER, '0', LAYERED, true)),
  'layers, seen from all brokers': layered(describing(BROKER, '', LAYERED, true)),
  'all settings of a group': (stage) =>
    whileConfigured(
      stage,
      { resourceType: GROUP, resourceName: stage.topic },
      { 'consumer.session.timeout.ms': '50000' },
      () => describing(GROUP, null, null, true)(stage),
    ),
  'an empty group id': describing(GROUP, '', null),
  'an unknown logger': describing(BROKER_LOGGER, '0', ['no.such.logger']),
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
