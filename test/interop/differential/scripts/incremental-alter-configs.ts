import {
  type AlterableConfig,
  IncrementalAlterConfigsApi,
  type IncrementalAlterConfigsRequest,
  type IncrementalAlterConfigsResponse,
} from '../../../../src/main/protocol/generated/incremental-alter-configs.ts';
import { BROKER, CLIENT_METRICS, GROUP, ownTopicSettings, TOPIC } from '../configs.ts';
import { script, type Scenario } from '../stage.ts';

type Altering = Scenario<IncrementalAlterConfigsRequest, IncrementalAlterConfigsResponse>;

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
    return { reply, own: await ownTopicSettings(stage, stage.topic) };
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
  'compaction lags that contradict each other': alteringTopic([
    set('min.compaction.lag.ms', '10'),
    set('max.compaction.lag.ms', '5'),
  ]),
  'gzip at level 0': alteringTopic([set('compression.gzip.level', '0')]),
  'all throttled replicas and one more': alteringTopic([
    set('leader.replication.throttled.replicas', '*,0:1'),
  ]),
  'tiered storage': alteringTopic([set('remote.storage.enable', 'true')]),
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
  'deleting a fixed setting of the broker': altering(BROKER, '0', remove('num.partitions')),
  'a time in hours': altering(BROKER, '', set('log.retention.hours', '1')),
  'a bad value for the broker': altering(BROKER, '', set('log.roll.ms', '0')),
  "appending to a broker's list": altering(BROKER, '', append('log.cleanup.policy', 'compact')),
  'a setting that Cordwood ignores': altering(BROKER, '0', set('num.io.threads', '9')),
  "a fixed setting that only Kafka's broker has": altering(BROKER, '0', set('log.dirs', '/elsewhere')),
  'an unknown setting of the broker': altering(BROKER, '0', set('retention.ms', '1')),
  'min.insync.replicas for one broker': altering(BROKER, '0', set('min.insync.replicas', '2')),
  'min.insync.replicas for all brokers': altering(BROKER, '', set('min.insync.replicas', '2')),
  'deleting min.insync.replicas for all brokers': altering(BROKER, '', remove('min.insync.replicas')),
  "a group's timing": altering(
    GROUP,
    'g',
    set('consumer.session.timeout.ms', '60000'),
    set('consumer.heartbeat.interval.ms', '15000'),
  ),
  'too short a session': altering(GROUP, 'g', set('consumer.session.timeout.ms', '44999')),
  'too long a heartbeat interval': altering(GROUP, 'g', set('consumer.heartbeat.interval.ms', '15001')),
  "a share group's setting": altering(GROUP, 'g', set('share.auto.offset.reset', 'by_duration:PT1H')),
  'a bad value for a streams group': altering(GROUP, 'g', set('streams.num.standby.replicas', '3')),
  'an unknown setting of a group': altering(GROUP, 'g', set('session.timeout.ms', '50000')),
  'an empty group id': altering(GROUP, '', set('consumer.session.timeout.ms', '50000')),
  'client metrics': altering(CLIENT_METRICS, 'all', set('interval.ms', '60000')),
  'another broker': altering(BROKER, '7', set(THROTTLE, '1000')),
  'a broker id that is no number': altering(BROKER, 'first', set(THROTTLE, '1000')),
  'an unknown kind of resource': altering(99, 'any', set('any', '1')),
});
