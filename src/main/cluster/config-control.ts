import { ALL_BROKERS, type ConfigEntry, type ConfigResource } from '../../shared/api/configs.ts';
import {
  isHonouredOnOneBroker,
  MIN_IN_SYNC,
  NOT_FOR_ONE_BROKER,
  whyStatic,
} from '../controller/config/broker-config.ts';
import type { DescribedConfig } from '../controller/config/describe.ts';
import { meaningOf } from '../controller/config/meanings.ts';
import { topicDefinitions } from '../controller/config/topic-definitions.ts';
import type { Cluster } from './cluster.ts';

export interface ConfigControl {
  configs(resource: ConfigResource): ConfigEntry[];
  /** Null removes the resource's own value. */
  setConfig(resource: ConfigResource, name: string, value: string | null): Promise<void>;
}

export function controlConfigs({ controller }: Cluster): ConfigControl {
  const { configs, image } = controller;

  return {
    configs(resource) {
      const { type } = resource;
      const isOneBroker = type === 'broker' && resource.name !== ALL_BROKERS;
      const overrides = configs.overridesOf(resource);
      const inherited = byName(configs.describe(resource, null, {}));
      const onBrokers = (isOneBroker ? [] : image.brokerIds).map((broker) => ({
        broker,
        seen: byName(configs.describe(type === 'broker' ? { type, name: String(broker) } : resource, broker)),
      }));
      const topicDefault = (name = ''): ConfigEntry['topicDefault'] => {
        const definition = topicDefinitions.get(name);
        const settings = configs.settingsOf(isOneBroker ? Number(resource.name) : null);
        return definition ? { name, value: settings.topicDefault(definition) } : null;
      };
      const whyReadOnly = (name: string): string | null =>
        isOneBroker && name === MIN_IN_SYNC ? NOT_FOR_ONE_BROKER : whyStatic(name);

      return configs.describe(resource, null).map(({ name, value, source, definition }) => ({
        name,
        value,
        source,
        isOwn: name in overrides,
        inherited: {
          value: inherited.get(name)?.value ?? null,
          source: inherited.get(name)?.source ?? 'default',
        },
        defaultValue: definition.defaultValue,
        meaning: meaningOf(type, name),
        topicDefault: topicDefault(definition.topicName),
        expected: definition.rule.expected,
        choices: definition.rule.choices ?? null,
        honoured: isOneBroker ? isHonouredOnOneBroker(name) : !definition.ignored,
        readOnlyReason: type === 'broker' ? whyReadOnly(name) : null,
        exceptions: onBrokers.flatMap(({ broker, seen }) => {
          const there = seen.get(name);
          return there?.source === 'broker' && isHonouredOnOneBroker(name)
            ? [{ broker, value: there.value }]
            : [];
        }),
      }));
    },

    async setConfig(resource, name, value) {
      const values = new Map(Object.entries(configs.overridesOf(resource)));
      if (value === null) values.delete(name);
      else values.set(name, value);
      configs.replace(resource, values);
      await controller.synced();
    },
  };
}

function byName(described: DescribedConfig[]): Map<string, DescribedConfig> {
  return new Map(described.map((config) => [config.name, config]));
}
