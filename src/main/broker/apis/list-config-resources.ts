/** Version 0 asks only for subscriptions to client metrics, of which there are none. */
import { ErrorCode } from '../../protocol/error-code.ts';
import { ListConfigResourcesApi } from '../../protocol/generated/list-config-resources.ts';
import { errorFields, Refusal } from '../../protocol/refusal.ts';
import { defineApi } from '../api.ts';
import { RESOURCE_TYPE } from './config-resources.ts';

export const listConfigResources = defineApi(ListConfigResourcesApi, {
  versions: { min: 0, max: 1 },
  handle({ resourceTypes }, { controller: { image }, liveBrokers }, { version }) {
    if (version === 0) return {};
    const brokers = liveBrokers().map(({ id }) => String(id));
    const names = new Map([
      [RESOURCE_TYPE.group, [...image.configs.group.keys()]],
      [RESOURCE_TYPE.clientMetrics, []],
      [RESOURCE_TYPE.brokerLogger, brokers],
      [RESOURCE_TYPE.broker, brokers],
      [RESOURCE_TYPE.topic, Array.from(image.topics(), ({ name }) => name)],
    ]);
    const unknown = resourceTypes.find((type) => !names.has(type));
    if (unknown !== undefined) {
      return errorFields(new Refusal(ErrorCode.UNSUPPORTED_VERSION, `There is no resource type ${unknown}.`));
    }
    return {
      configResources: [...names]
        .filter(([type]) => resourceTypes.length === 0 || resourceTypes.includes(type))
        .flatMap(([resourceType, ofType]) => ofType.map((resourceName) => ({ resourceType, resourceName }))),
    };
  },
});
