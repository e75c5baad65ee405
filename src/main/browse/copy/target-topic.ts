/** The target topic before the first record and after the last. */
import { CordwoodError } from '../../../shared/errors.ts';
import { patiently, Setback } from '../patience.ts';
import type { CopyContext, CopyEnd } from './end.ts';
import { gone } from './identity.ts';
import type { Journal, TopicEntry } from './journal.ts';
import { checkTarget } from './plan.ts';

/** Creates it if need be, and notes which topic it is and where it ends. A run that was cut short may do it again. */
export async function prepareTarget(
  context: CopyContext,
  journal: Journal,
  topic: TopicEntry,
): Promise<void> {
  const { to } = context;
  const { target, partitions, replicationFactor } = topic;
  const isNew = replicationFactor !== null;
  if ((await to.control.identify(target)).topicId === null) {
    if (!isNew) throw gone('target', target, null);
    await create(to, topic, replicationFactor);
  }
  const { id, extents } = await patiently(context, async () => {
    const { topicId } = await to.control.identify(target);
    if (topicId === null) throw new Setback(`${target} was created, but the brokers do not list it.`);
    return { id: topicId, extents: await settled(to, target) };
  });
  checkTarget(target, extents, partitions.length, journal.append);
  for (const [name, value] of isNew ? [] : Object.entries(topic.configs)) {
    await to.control.setConfig({ type: 'topic', name: target }, name, value);
  }
  for (const entry of partitions) entry.targetStart = extents[entry.partition]?.highWatermark ?? 0n;
  topic.targetId = id;
}

/** Gives it the settings that were held back. The cleanup policy goes first, so that no limit applies under ours. */
export async function releaseConfigs({ to }: CopyContext, topic: TopicEntry): Promise<void> {
  const names = Object.keys(topic.heldConfigs).sort();
  for (const name of names) {
    const set = (): Promise<void> =>
      to.control.setConfig({ type: 'topic', name: topic.target }, name, topic.configs[name] ?? null);
    try {
      await set();
    } catch (error) {
      if (!leaveOutRefused(topic, error)) throw error;
      await set();
    }
    delete topic.heldConfigs[name];
  }
}

async function create(to: CopyEnd, topic: TopicEntry, replicationFactor: number): Promise<void> {
  for (;;) {
    const configs = Object.entries({ ...topic.configs, ...topic.heldConfigs });
    try {
      return await to.control.createTopic({
        name: topic.target,
        partitions: topic.partitions.length,
        replicationFactor,
        configs: configs.map(([name, value]) => ({ name, value })),
      });
    } catch (error) {
      if (!leaveOutRefused(topic, error) && !leaveOutUnknownHold(topic, error)) throw error;
    }
  }
}

/** Only the target knows its version's settings and its policy, and it names the one at fault only in words. */
function leaveOutRefused(topic: TopicEntry, error: unknown): boolean {
  const name = blamedAmong(topic.configs, error);
  if (name === undefined) return false;
  topic.changes.push(
    `${name}=${topic.configs[name]} is left out, as the target refused it: ${(error as Error).message}`,
  );
  return delete topic.configs[name];
}

function leaveOutUnknownHold(topic: TopicEntry, error: unknown): boolean {
  const name = blamedAmong(topic.heldConfigs, error);
  return name !== undefined && delete topic.heldConfigs[name];
}

function blamedAmong(configs: Record<string, string>, error: unknown): string | undefined {
  if (!(error instanceof CordwoodError) || !['refused', 'invalid'].includes(error.kind)) return undefined;
  const words = [error.field, ...(error.message.match(/\w+(?:\.\w+)*/g) ?? [])];
  return Object.keys(configs).find((name) => words.includes(name));
}

/** A new topic's partitions take a moment to get their leaders. */
async function settled({ records }: CopyEnd, topic: string): ReturnType<CopyEnd['records']['extents']> {
  const extents = await records.extents(topic).catch((error: unknown) => {
    throw error instanceof CordwoodError && error.kind === 'not-found' ? new Setback(error.message) : error;
  });
  const note = extents.find((extent) => extent.note !== null)?.note;
  if (note) throw new Setback(note);
  return extents;
}
