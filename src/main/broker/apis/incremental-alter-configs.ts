/** Topics' settings can change. A broker's cannot, but the reassignment tool must be able to set and clear throttles. */
import { topicNameProblem } from '../../../shared/topic-name.ts';
import { long } from '../../controller/config/definition.ts';
import { normalizeOverrides, type Overrides, topicSetting } from '../../controller/config/topic-config.ts';
import { type TopicConfigName, topicDefinitions } from '../../controller/config/topic-definitions.ts';
import { ErrorCode } from '../../protocol/error-code.ts';
import {
  type AlterableConfig,
  type AlterConfigsResource,
  IncrementalAlterConfigsApi,
} from '../../protocol/generated/incremental-alter-configs.ts';
import { errorFields, orRefusal, Refusal } from '../../protocol/refusal.ts';
import { defineApi, repeated, type Services } from '../api.ts';
import { BROKER, TOPIC } from './describe-configs.ts';

const Operation = { set: 0, delete: 1, append: 2, subtract: 3 };
const THROTTLE =
  /^((leader|follower)\.replication\.throttled\.rate|replica\.alter\.log\.dirs\.io\.max\.bytes\.per\.second)$/;
const RATE = long(0);

export const incrementalAlterConfigs = defineApi(IncrementalAlterConfigsApi, {
  versions: { min: 0, max: 1 },
  async handle({ resources, validateOnly }, services) {
    const twice = repeated(resources.map(keyOf));
    const responses = resources.map((resource) => {
      const { resourceType, resourceName } = resource;
      const outcome = twice.has(keyOf(resource))
        ? new Refusal(ErrorCode.INVALID_REQUEST, `"${resourceName}" is named twice.`)
        : orRefusal(() => alter(resource, validateOnly, services));
      return { resourceType, resourceName, ...errorFields(outcome) };
    });
    await services.controller.synced();
    return { responses };
  },
});

function keyOf({ resourceType, resourceName }: AlterConfigsResource): string {
  return `${resourceType} ${resourceName}`;
}

function alter(resource: AlterConfigsResource, validateOnly: boolean, services: Services): void {
  const { resourceType, configs } = resource;
  const [twice] = repeated(configs.map(({ name }) => name));
  if (twice !== undefined) throw new Refusal(ErrorCode.INVALID_REQUEST, `${twice} is named twice.`);
  if (resourceType === BROKER) checkThrottles(resource, services);
  else if (resourceType === TOPIC) alterTopic(resource, validateOnly, services);
  else throw new Refusal(ErrorCode.INVALID_REQUEST, `Resource type ${resourceType} has no configs here.`);
}

/** A good throttle is accepted and forgotten. The empty name stands for all brokers. */
function checkThrottles({ resourceName, configs }: AlterConfigsResource, services: Services): void {
  const { brokerId } = services;
  if (resourceName !== '' && resourceName !== String(brokerId)) {
    throw new Refusal(ErrorCode.INVALID_REQUEST, `This is broker ${brokerId}, not "${resourceName}".`);
  }
  for (const config of configs) {
    const { name, configOperation } = config;
    if (configOperation === Operation.delete) continue;
    if (!THROTTLE.test(name)) {
      throw new Refusal(ErrorCode.INVALID_REQUEST, `${name} cannot change while the cluster runs.`);
    }
    if (RATE.normalize(newValue(config, {}, services).trim()) === null) {
      throw new Refusal(ErrorCode.INVALID_REQUEST, `${name} must be ${RATE.expected}.`);
    }
  }
}

function alterTopic(
  { resourceName, configs }: AlterConfigsResource,
  validateOnly: boolean,
  services: Services,
): void {
  if (resourceName === '') throw new Refusal(ErrorCode.INVALID_REQUEST, 'The request names no topic.');
  const problem = topicNameProblem(resourceName);
  if (problem) throw new Refusal(ErrorCode.INVALID_TOPIC_EXCEPTION, problem);
  const topic = services.controller.requireTopic(resourceName);
  const values = new Map<string, string | null>(Object.entries(topic.configs));
  for (const config of configs) {
    if (config.configOperation === Operation.delete) values.delete(config.name);
    else values.set(config.name, newValue(config, topic.configs, services));
  }
  const overrides = normalizeOverrides([...values].map(([name, value]) => ({ name, value })));
  if (!validateOnly && JSON.stringify(overrides) !== JSON.stringify(topic.configs)) {
    services.controller.configureTopic(topic, overrides);
  }
}

function newValue(
  { name, configOperation, value }: AlterableConfig,
  overrides: Overrides,
  { settings }: Services,
): string {
  if (value === null) throw new Refusal(ErrorCode.INVALID_REQUEST, `${name} cannot be null.`);
  if (configOperation === Operation.set) return value;
  if (configOperation !== Operation.append && configOperation !== Operation.subtract) {
    throw new Refusal(ErrorCode.INVALID_REQUEST, `Operation ${configOperation} is unknown.`);
  }
  if (topicDefinitions.get(name)?.rule.type !== 'list') {
    throw new Refusal(
      ErrorCode.INVALID_CONFIG,
      `${name} is not a list, so nothing can be appended or subtracted.`,
    );
  }
  const items = (list: string): string[] =>
    list
      .split(',')
      .map((item) => item.trim())
      .filter(Boolean);
  const current = items(topicSetting(name as TopicConfigName, overrides, settings));
  const given = new Set(items(value));
  return (
    configOperation === Operation.append ? [...current, ...given] : current.filter((item) => !given.has(item))
  ).join(',');
}
