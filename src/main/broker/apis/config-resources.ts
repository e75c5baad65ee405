/** What the config APIs share: Kafka's numbers, and the frame of a request that alters. */
import { ALL_BROKERS, type ConfigResource, type ConfigSource } from '../../../shared/api/configs.ts';
import { MIN_IN_SYNC, NOT_FOR_ONE_BROKER } from '../../controller/config/broker-config.ts';
import { invalidConfig, type Overrides } from '../../controller/config/definition.ts';
import type { Draft } from '../../protocol/api-codec.ts';
import { ErrorCode } from '../../protocol/error-code.ts';
import type { AlterConfigsResponse } from '../../protocol/generated/alter-configs.ts';
import { errorFields, orRefusal, Refusal } from '../../protocol/refusal.ts';
import { repeated, type Services } from '../api.ts';

export const RESOURCE_TYPE = { topic: 2, broker: 4, brokerLogger: 8, clientMetrics: 16, group: 32 };
export const CONFIG_SOURCE: Record<ConfigSource, number> = {
  topic: 1,
  broker: 2,
  cluster: 3,
  startup: 4,
  default: 5,
  group: 8,
};

interface WireResource {
  resourceType: number;
  resourceName: string;
}

export function invalidRequest(message: string): Refusal {
  return new Refusal(ErrorCode.INVALID_REQUEST, message);
}

/** As in Kafka, a broker answers only for itself and for the defaults of all. */
export function toResource(
  { resourceType, resourceName: name }: WireResource,
  brokerId: number,
): ConfigResource {
  switch (resourceType) {
    case RESOURCE_TYPE.topic:
      return { type: 'topic', name };
    case RESOURCE_TYPE.group:
      return { type: 'group', name };
    case RESOURCE_TYPE.broker:
      if (name === ALL_BROKERS || name === String(brokerId)) return { type: 'broker', name };
      throw invalidRequest(
        `This is broker ${brokerId}, not "${name}". Send the request to the broker that it names.`,
      );
    case RESOURCE_TYPE.brokerLogger:
      throw invalidRequest(`Broker "${name}" has no loggers to configure here.`);
    case RESOURCE_TYPE.clientMetrics:
      throw invalidRequest('Cordwood collects no client metrics, so it has no subscriptions to configure.');
    default:
      throw invalidRequest(`There is no resource type ${resourceType}.`);
  }
}

/** Alters each resource wholly or not at all. `valuesAfter` gives all that it is to have of its own. */
export async function alterEach<Config extends { name: string }>(
  request: { resources: (WireResource & { configs: Config[] })[]; validateOnly: boolean },
  { controller, brokerId }: Services,
  valuesAfter: (configs: Config[], resource: ConfigResource, before: Overrides) => Map<string, string>,
): Promise<Draft<AlterConfigsResponse>> {
  const { resources, validateOnly } = request;
  const keyOf = ({ resourceType, resourceName }: WireResource): string => `${resourceType} ${resourceName}`;
  const twice = repeated(resources.map(keyOf));

  function alter(asked: (typeof resources)[number]): void {
    const names = asked.configs.map(({ name }) => name);
    const [again] = twice.has(keyOf(asked)) ? [asked.resourceName] : repeated(names);
    if (again !== undefined) throw invalidRequest(`"${again}" is named twice.`);
    const resource = toResource(asked, brokerId);
    if (resource.type === 'topic' && resource.name === '') {
      throw invalidRequest('The request names no topic.');
    }
    const before = controller.configs.overridesOf(resource);
    const after = valuesAfter(asked.configs, resource, before);
    // Kafka refuses this for the sake of its eligible leader replicas, and a script should learn so here.
    if (
      resource.type === 'broker' &&
      !after.has(MIN_IN_SYNC) &&
      (MIN_IN_SYNC in before || names.includes(MIN_IN_SYNC))
    ) {
      const forAll = `As in Kafka, ${MIN_IN_SYNC} cannot be removed from the defaults of all brokers. Give it a value.`;
      throw invalidConfig(MIN_IN_SYNC, resource.name === ALL_BROKERS ? forAll : NOT_FOR_ONE_BROKER);
    }
    controller.configs.replace(resource, after, { validateOnly });
  }

  const responses = resources.map((asked) => {
    const { resourceType, resourceName } = asked;
    return { resourceType, resourceName, ...errorFields(orRefusal(() => alter(asked))) };
  });
  await controller.synced();
  return { responses };
}

export function requireValue({ name, value }: { name: string; value: string | null }): string {
  if (value === null) throw invalidRequest(`${name} cannot be null.`);
  return value;
}
