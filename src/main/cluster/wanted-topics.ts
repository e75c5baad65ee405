/** The topics that a start asks for. One that exists is never changed, since it may hold records. */
import { isDeepStrictEqual } from 'node:util';
import { CordwoodError } from '../../shared/errors.ts';
import { countOf } from '../../shared/text.ts';
import { normalizeEach } from '../controller/config/definition.ts';
import { topicDefinitions } from '../controller/config/topic-definitions.ts';
import type { Controller } from '../controller/controller.ts';
import { replicationFactorOf } from '../controller/metadata-image.ts';
import type { NewTopic } from '../controller/topic-plans.ts';
import type { TopicOptions } from './options.ts';

export function toNewTopic({ settings = {}, ...topic }: TopicOptions): NewTopic {
  return { ...topic, configs: Object.entries(settings).map(([name, value]) => ({ name, value })) };
}

/** Null unless the topic exists, and differs in something that was asked for. */
export function describeDifference(wanted: TopicOptions, controller: Controller): string | null {
  const topic = controller.image.topicNamed(wanted.name);
  if (!topic) return null;
  const [partitions, replicas] = [topic.partitions.length, replicationFactorOf(topic.partitions[0])];
  const differences: string[] = [];
  if ((wanted.partitions ?? partitions) !== partitions) {
    differences.push(`${countOf(partitions, 'partition')}, not ${wanted.partitions}`);
  }
  if ((wanted.replicationFactor ?? replicas) !== replicas) {
    differences.push(`${countOf(replicas, 'replica')}, not ${wanted.replicationFactor}`);
  }
  const settings = normalizeEach(toNewTopic(wanted).configs ?? [], topicDefinitions, 'topic');
  for (const { name, value } of controller.configs.describe({ type: 'topic', name: topic.name }, null)) {
    if ((settings[name] ?? value) !== value) differences.push(`${name}=${value}, not ${settings[name]}`);
  }
  return differences.length === 0
    ? null
    : `The topic ${topic.name} exists and is left as it is. It has ${differences.join('; ')}.`;
}

export function refuseRivalTopics(topics: readonly TopicOptions[]): void {
  const seen = new Map<string, unknown>();
  for (const { name, partitions, replicationFactor, settings = {} } of topics) {
    const shape = [partitions, replicationFactor, settings];
    if (seen.has(name) && !isDeepStrictEqual(seen.get(name), shape)) {
      throw new CordwoodError('invalid', `The topic ${name} is given twice, in different ways.`);
    }
    seen.set(name, shape);
  }
}
