/** What the scripts of the config APIs share. */
import { expect } from 'vitest';
import { ErrorCode } from '../../../src/main/protocol/error-code.ts';
import { DescribeConfigsApi } from '../../../src/main/protocol/generated/describe-configs.ts';
import { IncrementalAlterConfigsApi } from '../../../src/main/protocol/generated/incremental-alter-configs.ts';
import type { Stage } from './stage.ts';

export const TOPIC = 2;
export const BROKER = 4;
export const BROKER_LOGGER = 8;
export const CLIENT_METRICS = 16;
export const GROUP = 32;

export interface Resource {
  resourceType: number;
  resourceName: string;
}

type AnyStage = Pick<Stage<unknown, unknown>, 'client' | 'until'>;

/** The source by which each kind of resource reports a value of its own. */
function ownSource({ resourceType, resourceName }: Resource) {
  return { [TOPIC]: 1, [GROUP]: 8 }[resourceType] ?? (resourceName === '' ? 3 : 2);
}

/** Sets values, or removes those that are null. Gives the resource's own settings once the broker shows them. */
export async function configure(stage: AnyStage, resource: Resource, values: Record<string, string | null>) {
  const configs = Object.entries(values).map(([name, value]) => ({
    name,
    value,
    configOperation: value === null ? 1 : 0,
  }));
  const { responses } = await stage.client.request(IncrementalAlterConfigsApi, 1, {
    resources: [{ ...resource, configs }],
  });
  expect(responses[0]!.errorCode).toBe(ErrorCode.NONE);
  let own: Record<string, string | null> = {};
  await stage.until(async () => {
    const { results } = await stage.client.request(DescribeConfigsApi, 4, {
      resources: [{ ...resource, configurationKeys: null }],
    });
    const overrides = results[0]!.configs.filter(({ configSource }) => configSource === ownSource(resource));
    own = Object.fromEntries(overrides.map(({ name, value }) => [name, value]));
    for (const { name, value } of configs) expect(own[name] ?? null).toBe(value);
  });
  return own;
}

/** Every scenario shares the broker, so what one sets there, it removes again. */
export async function whileConfigured<Result>(
  stage: AnyStage,
  resource: Resource,
  values: Record<string, string>,
  play: () => Promise<Result>,
) {
  await configure(stage, resource, values);
  try {
    return await play();
  } finally {
    await configure(stage, resource, Object.fromEntries(Object.keys(values).map((name) => [name, null])));
  }
}

/** Kafka's broker applies changes late but in order, so once a later one shows, the earlier have too. */
export function ownTopicSettings(stage: AnyStage, topic: string) {
  return configure(stage, { resourceType: TOPIC, resourceName: topic }, { 'file.delete.delay.ms': '12345' });
}
