import { invalidConfig, listItems } from '../../controller/config/definition.ts';
import type { DescribedConfig } from '../../controller/config/describe.ts';
import {
  type AlterableConfig,
  IncrementalAlterConfigsApi,
} from '../../protocol/generated/incremental-alter-configs.ts';
import { defineApi } from '../api.ts';
import { alterEach, invalidRequest, requireValue } from './config-resources.ts';

const Operation = { set: 0, delete: 1, append: 2, subtract: 3 };

export const incrementalAlterConfigs = defineApi(IncrementalAlterConfigsApi, {
  versions: { min: 0, max: 1 },
  handle: (request, services) =>
    alterEach(request, services, (configs, resource, before) => {
      const values = new Map(Object.entries(before));
      const current = (name: string): DescribedConfig | undefined =>
        services.controller.configs.describe(resource, null).find((config) => config.name === name);
      for (const config of configs) {
        const { name, configOperation } = config;
        if (configOperation === Operation.delete) values.delete(name);
        else if (configOperation === Operation.set) values.set(name, requireValue(config));
        else values.set(name, editList(config, current(name)));
      }
      return values;
    }),
});

function editList(config: AlterableConfig, current: DescribedConfig | undefined): string {
  const { name, configOperation } = config;
  const given = new Set(listItems(requireValue(config)).filter(Boolean));
  if (configOperation !== Operation.append && configOperation !== Operation.subtract) {
    throw invalidRequest(`Operation ${configOperation} is unknown.`);
  }
  if (current?.definition.rule.type !== 'list') {
    throw invalidConfig(name, `${name} is not a list, so nothing can be appended or subtracted.`);
  }
  const items = listItems(current.value ?? '');
  return (
    configOperation === Operation.append ? [...items, ...given] : items.filter((item) => !given.has(item))
  ).join(',');
}
