import { expect } from 'vitest';
import { ErrorCode } from '../../../../src/main/protocol/error-code.ts';
import { DescribeConfigsApi } from '../../../../src/main/protocol/generated/describe-configs.ts';
import {
  type AlterableConfig,
  IncrementalAlterConfigsApi,
  type IncrementalAlterConfigsRequest,
  type IncrementalAlterConfigsResponse,
} from '../../../../src/main/protocol/generated/incremental-alter-configs.ts';
import { script, type Scenario } from '../stage.ts';

type Altering = Scenario<IncrementalAlterConfigsRequest, IncrementalAlterConfigsResponse>;

const TOPIC = 2;
const BROKER = 4;
const TOPIC_SOURCE = 1;
const THROTTLE = 'leader.replication.throttled.rate';

const operation =
  (configOperation: number) =>
  (name: string, value: string | null = null): AlterableConfig => ({ name, configOperation, value });
const set = operation(0);
const remove = operation(1);
const append = operation(2);
const subtract = operation(3);

/** Gives the reply, and the topic's own settings afterwards. */
function alteringTopic(configs: AlterableConfig[], validateOnly = false): Altering {
  return async (stage) => {
    await stage.createTopic(1, { 'segment.bytes': '2000000' });
    const resource = { resourceType: TOPIC, resourceName: stage.topic };
    const reply = await stage.ask({ resources: [{ ...resource, configs }], validateOnly });

    // Kafka's broker applies changes late but in order, so once a later one shows, this one has too.
    const marker = set('file.delete.delay.ms', '12345');
    const { responses } = await stage.ask({ resources: [{ ...resource, configs: [marker] }] });
    expect(responses[0]!.errorCode).toBe(ErrorCode.NONE);
    let own: Record<string, string | null> = {};
    await stage.until(async () => {
      const resources = [{ ...resource, configurationKeys: null }];
      const { results } = await stage.client.request(DescribeConfigsApi, 4, { resources });
      const overrides = results[0]!.configs.filter(({ configSource }) => configSource === TOPIC_SOURCE);
      own = Object.fromEntries(overrides.map(({ name, value }) => [name, value]));
      expect(own[marker.name]).toBe(marker.value);
    });
    return { reply, own };
  };
}

/** Only validates, because every scenario shares the broker. */
function altering(resourceType: number, resourceName: string, ...configs: AlterableConfig[]): Altering {
  return (stage) => stage.ask({ resources: [{ resourceType, resourceName, configs }], validateOnly: true });
}

export const incrementalAlterConfigs = script(IncrementalAlterConfigsApi, {
  'setting and deleting': alteringTopic([set('segment.ms', '90000'), remove('segment.bytes')]),
  'only validating': alteringTopic([set('segment.ms', '90000')], true),
  'no changes': alteringTopic([]),
  'deleting what is not set': alteringTopic([remove('segment.ms')]),
  'deleting an unknown setting': alteringTopic([remove('no.such.setting')]),
  'appending to a default': alteringTopic([append('cleanup.policy', 'compact')]),
  'appending what is there': alteringTopic([append('cleanup.policy', 'delete')]),
  'subtracting what is not there': alteringTopic([subtract('cleanup.policy', 'compact')]),
  'subtracting everything': alteringTopic([subtract('cleanup.policy', 'delete')]),
  'appending to a number': alteringTopic([append('segment.ms', '1')]),
  'appending to an unknown setting': alteringTopic([append('no.such.setting', '1')]),
  'throttled replicas': alteringTopic([
    set('leader.replication.throttled.replicas', '0:0,0:1'),
    append('follower.replication.throttled.replicas', '0:2'),
  ]),
  'a bad value beside a good one': alteringTopic([set('segment.ms', '90000'), set('retention.ms', 'soon')]),
  'an unknown setting': alteringTopic([set('no.such.setting', '1')]),
  'a null value': alteringTopic([set('segment.ms')]),
  'a setting named twice': alteringTopic([set('segment.ms', '90000'), remove('segment.ms')]),
  'an unknown operation': alteringTopic([operation(9)('segment.ms', '90000')]),
  async 'a topic named twice'(stage) {
    await stage.createTopic();
    const resource = { resourceType: TOPIC, resourceName: stage.topic };
    const resources = ['90000', '80000'].map((value) => ({
      ...resource,
      configs: [set('segment.ms', value)],
    }));
    return stage.ask({ resources });
  },
  'an unknown topic': altering(TOPIC, 'absent', set('segment.ms', '90000')),
  'an illegal topic name': altering(TOPIC, 'a/b', set('segment.ms', '90000')),
  'an empty topic name': altering(TOPIC, '', set('segment.ms', '90000')),
  'setting a throttle': altering(BROKER, '0', set(THROTTLE, '1000')),
  'deleting a throttle': altering(BROKER, '0', remove(THROTTLE)),
  'a throttle for all brokers': altering(BROKER, '', set(THROTTLE, '1000')),
  'a throttle that is no number': altering(BROKER, '0', set(THROTTLE, 'slow')),
  'a negative throttle': altering(BROKER, '0', set(THROTTLE, '-1')),
  'a null throttle': altering(BROKER, '0', set(THROTTLE)),
  'appending to a throttle': altering(BROKER, '0', append(THROTTLE, '1')),
  'a fixed setting of the broker': altering(BROKER, '0', set('auto.create.topics.enable', 'false')),
  'a dynamic setting of the broker': altering(BROKER, '0', set('log.segment.bytes', '2000000')),
  'another broker': altering(BROKER, '7', set(THROTTLE, '1000')),
  'a broker id that is no number': altering(BROKER, 'first', set(THROTTLE, '1000')),
  'an unknown kind of resource': altering(99, 'any', set('any', '1')),
});
