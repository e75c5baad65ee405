/** What a request leaves out goes back to its default. It is the only form that kafkajs has. */
import { AlterConfigsApi } from '../../protocol/generated/alter-configs.ts';
import { defineApi } from '../api.ts';
import { alterEach, requireValue } from './config-resources.ts';

export const alterConfigs = defineApi(AlterConfigsApi, {
  versions: { min: 0, max: 2 },
  handle: (request, services) =>
    alterEach(
      request,
      services,
      (configs) => new Map(configs.map((config) => [config.name, requireValue(config)])),
    ),
});
