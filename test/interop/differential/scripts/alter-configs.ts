import {
  AlterConfigsApi,
  type AlterConfigsRequest,
  type AlterConfigsResponse,
} from '../../../../src/main/protocol/generated/alter-configs.ts';
import { BROKER, BROKER_LOGGER, configure, GROUP, ownTopicSettings, TOPIC } from '../configs.ts';
import { script, type Scenario } from '../stage.ts';

type Altering = Scenario<AlterConfigsRequest, AlterConfigsResponse>;
type Pair = [name: string, value: string | null];

const toConfigs = (pairs: Pair[]) => pairs.map(([name, value]) => ({ name, value }));

/** Gives the reply, and the topic's own settings afterwards. */
function alteringTopic(pairs: Pair[], validateOnly = false): Altering {
  return async (stage) => {
    await stage.createTopic(1, { 'segment.bytes': '2000000' });
    const resources = [{ resourceType: TOPIC, resourceName: stage.topic, configs: toConfigs(pairs) }];
    const reply = await stage.ask({ resources, validateOnly });
    return { reply, own: await ownTopicSettings(stage, stage.topic) };
  };
}

function validating(resourceType: number, resourceName: string, ...pairs: Pair[]): Altering {
  return (stage) =>
    stage.ask({ resources: [{ resourceType, resourceName, configs: toConfigs(pairs) }], validateOnly: true });
}

export const alterConfigs = script(AlterConfigsApi, {
  'replacing all settings': alteringTopic([['segment.ms', '90000']]),
  'removing all settings': alteringTopic([]),
  'only validating': alteringTopic([['segment.ms', '90000']], true),
  'a bad value beside a good one': alteringTopic([
    ['segment.ms', '90000'],
    ['retention.ms', 'soon'],
  ]),
  'an unknown setting': alteringTopic([['no.such.setting', '1']]),
  'a null value': alteringTopic([['segment.ms', null]]),
  'a setting named twice': alteringTopic([
    ['segment.ms', '1'],
    ['segment.ms', '2'],
  ]),
  'an unknown topic': validating(TOPIC, 'absent', ['segment.ms', '90000']),
  'an illegal topic name': validating(TOPIC, 'a/b'),
  'an empty topic name': validating(TOPIC, ''),
  async "replacing a group's settings"(stage) {
    const group = { resourceType: GROUP, resourceName: stage.topic };
    await configure(stage, group, { 'consumer.session.timeout.ms': '50000' });
    const reply = await stage.ask({
      resources: [{ ...group, configs: toConfigs([['consumer.heartbeat.interval.ms', '6000']]) }],
    });
    return { reply, own: await configure(stage, group, { 'share.isolation.level': 'read_committed' }) };
  },
  async "replacing a broker's settings"(stage) {
    const broker = { resourceType: BROKER, resourceName: '0' };
    await configure(stage, broker, { 'max.connections': '5000' });
    const reply = await stage.ask({
      resources: [{ ...broker, configs: toConfigs([['producer.id.expiration.ms', '90000000']]) }],
    });
    const own = await configure(stage, broker, { 'num.io.threads': '8' });
    await configure(stage, broker, { 'num.io.threads': null, 'producer.id.expiration.ms': null });
    return { reply, own };
  },
  'a fixed setting of the broker': validating(BROKER, '0', ['num.partitions', '2']),
  'a bad value for the broker': validating(BROKER, '0', ['log.segment.bytes', 'large']),
  'defaults for all brokers': validating(
    BROKER,
    '',
    ['min.insync.replicas', '1'],
    ['log.retention.ms', '1000'],
  ),
  'defaults without min.insync.replicas': validating(BROKER, '', ['log.retention.ms', '1000']),
  'another broker': validating(BROKER, '7'),
  loggers: validating(BROKER_LOGGER, '0', ['root', 'INFO']),
  'an unknown kind of resource': validating(99, 'any'),
});
