/** Says of each setting what its value is, and who gave it. */
import type { ConfigSource } from '../../../shared/api/configs.ts';
import type { BrokerDefinition } from './broker-definitions.ts';
import { brokerDefinitions, type BrokerSettings } from './broker-settings.ts';
import type { ConfigValue, Overrides } from './definition.ts';
import { groupDefinitions } from './group-config.ts';
import { topicDefinitions } from './topic-definitions.ts';

export interface DescribedConfig {
  name: string;
  value: string | null;
  source: ConfigSource;
  definition: Pick<BrokerDefinition, 'rule' | 'defaultValue' | 'ignored'> & Partial<BrokerDefinition>;
  /** Every level that has a value for it, strongest first, under its name there. Kafka calls them synonyms. */
  levels: ConfigValue[];
}

export function describeTopicConfigs(overrides: Overrides, settings: BrokerSettings): DescribedConfig[] {
  return [...topicDefinitions].map(([name, definition]) => {
    const levels = [...own(name, overrides, 'topic'), ...brokerLevels(definition.synonyms ?? [], settings)];
    return {
      ...strongest(name, levels),
      value: overrides[name] ?? settings.topicDefault(definition),
      definition,
    };
  });
}

export function describeGroupConfigs(overrides: Overrides, settings: BrokerSettings): DescribedConfig[] {
  return [...groupDefinitions].map(([name, definition]) => {
    const { synonym = name, defaultValue } = definition;
    const levels: ConfigValue[] = [
      ...own(name, overrides, 'group'),
      ...settings.given(synonym),
      { name: synonym, value: defaultValue, source: 'default' },
    ];
    return { ...strongest(name, levels), definition };
  });
}

export function describeBrokerConfigs(settings: BrokerSettings, brokerCount: number): DescribedConfig[] {
  return [...brokerDefinitions].map(([name, definition]) => {
    const synonyms = topicDefinitions.get(definition.topicName ?? '')?.synonyms ?? [name];
    const levels = brokerLevels(synonyms.slice(synonyms.indexOf(name)), settings);
    // A value in hours is no value of the setting in milliseconds.
    const described = { ...strongest(name, levels[0]?.name === name ? levels : []), definition };
    if (name !== 'default.replication.factor') return described;
    const value = String(settings.defaultReplicationFactor(brokerCount));
    return { ...described, value, levels: levels.with(0, { name, value, source: described.source }) };
  });
}

function own(name: string, overrides: Overrides, source: ConfigSource): ConfigValue[] {
  const value = overrides[name];
  return value === undefined ? [] : [{ name, value, source }];
}

function brokerLevels(names: readonly string[], settings: BrokerSettings): ConfigValue[] {
  const levels = names.flatMap((name): ConfigValue[] => {
    const { defaultValue = null, isUnlisted } = brokerDefinitions.get(name) ?? {};
    const given = settings.given(name);
    return defaultValue === null || isUnlisted
      ? given
      : [...given, { name, value: defaultValue, source: 'default' }];
  });
  // Kafka leaves out a default that stands alone under another unit's name.
  return levels[0]?.source === 'default' && levels[0].name !== names[0] ? [] : levels;
}

function strongest(name: string, levels: ConfigValue[]): Omit<DescribedConfig, 'definition'> {
  return { name, value: levels[0]?.value ?? null, source: levels[0]?.source ?? 'default', levels };
}
