/** Decides all that a copy will do, and refuses what would fail. It writes nothing. */
import { createHash } from 'node:crypto';
import type { ClusterOverview, TopicSummary } from '../../../shared/api/cluster.ts';
import type { ConfigEntry, ConfigResource } from '../../../shared/api/configs.ts';
import type { CopyRequest } from '../../../shared/api/copy.ts';
import { CordwoodError } from '../../../shared/errors.ts';
import { MAX_COPIED_TOPICS } from '../../../shared/limits.ts';
import { countOf } from '../../../shared/text.ts';
import { isInternalTopic, METADATA_TOPIC, topicNameProblem } from '../../../shared/topic-name.ts';
import type { PartitionExtent } from '../source.ts';
import { carryConfigs, fitExistingTopic, fitNewTopic, maxBatchBytesOf, settingsOf } from './configs.ts';
import type { CopyContext, CopyEnd } from './end.ts';
import { type Journal, JOURNAL_VERSION, refuseUnfinished, type TopicEntry } from './journal.ts';
import { requireRelease, requireWriteAndRead } from './permissions.ts';
import { surveyTopic } from './survey.ts';

/** `unfinished` are the other copies, none of which may have the same target. */
export async function planCopy(
  context: CopyContext,
  request: CopyRequest,
  unfinished: readonly Journal[],
): Promise<Journal> {
  const { direction, since, until, append = false } = request;
  const pairs = namesOf(request);
  const [from, to] = await Promise.all([context.from.control.overview(), context.to.control.overview()]);
  const targets = pairs.map(({ target }) => target);
  refuseUnfinished(unfinished, to.clusterId, targets);

  // Every quick refusal comes before the first long read.
  const denials = await context.to.permissions?.denials(targets);
  const sources = new Map(from.topics.map((topic) => [topic.name, topic]));
  const existing = new Set(to.topics.map(({ name }) => name));
  const checked = [];
  for (const { source, target } of pairs) {
    if (from.clusterId === to.clusterId && source === target) {
      throw new CordwoodError('invalid', `Both ends are one cluster, so ${source} needs another name.`, 'as');
    }
    const summary = await requireSource(context.from, source, sources.get(source));
    requireWriteAndRead(target, denials?.get(target));
    const exists = existing.has(target);
    if (exists) checkTarget(target, await context.to.records.extents(target), summary.partitionCount, append);
    checked.push({ summary, target, exists });
  }

  const broker = to.brokers.find(({ state }) => state === 'up');
  const defaults = broker && (await readableConfigs(context.to, { type: 'broker', name: String(broker.id) }));
  const topics: TopicEntry[] = [];
  for (const { summary, target, exists } of checked) {
    const replicationFactor = replicationFactorFor(summary, to);
    const seen = exists
      ? await readableConfigs(context.to, { type: 'topic', name: target })
      : await readableConfigs(context.from, { type: 'topic', name: summary.name });
    const plan = carryConfigs(exists ? [] : (seen ?? []), direction, replicationFactor);
    if (seen === null) {
      const [name, result] = exists ? [target, 'are not checked'] : [summary.name, 'are not copied'];
      plan.warnings.push(`The settings of ${name} ${result}: that takes the DescribeConfigs permission.`);
    }
    const inherited = (exists ? seen : defaults) ?? [];
    const settings = settingsOf(plan.configs, inherited);
    const survey = await surveyTopic(context, summary.name, request, maxBatchBytesOf(settings));
    plan.warnings.push(...survey.warnings);
    const situation = { direction, target, settings, survey, nowMs: BigInt(context.clock.nowMs()) };
    (exists ? fitExistingTopic : fitNewTopic)(plan, situation);
    requireRelease(target, plan.heldConfigs, denials?.get(target));
    topics.push({
      source: summary.name,
      sourceId: summary.id,
      target,
      targetId: null,
      replicationFactor: exists ? null : replicationFactor,
      ...plan,
      partitions: survey.partitions,
    });
  }

  return {
    version: JOURNAL_VERSION,
    // The same for a second run of the same command, so that the two meet at one lock.
    id: createHash('sha256')
      .update([to.clusterId, ...targets.toSorted()].join(' '))
      .digest('hex')
      .slice(0, 12),
    direction,
    bootstrap: (direction === 'pull' ? from : to).bootstrap,
    sourceClusterId: from.clusterId,
    targetClusterId: to.clusterId,
    startedAtMs: context.clock.nowMs(),
    since,
    until,
    append,
    producerId: null,
    topics,
  };
}

export function checkTarget(
  topic: string,
  extents: readonly PartitionExtent[],
  partitionCount: number,
  append: boolean,
): void {
  if (extents.length < partitionCount) {
    throw new CordwoodError(
      'refused',
      `The target has ${topic} with ${countOf(extents.length, 'partition')}, and the source has ${partitionCount}. ` +
        'Records keep their partition, so add partitions or copy under another name.',
      'as',
    );
  }
  if (append || extents.every((extent) => extent.logEndOffset === extent.logStartOffset)) return;
  const message = `The target has ${topic} already, with records. Append to them, or copy under another name.`;
  throw new CordwoodError('refused', message, 'append');
}

function namesOf({ topics, as, last, since, until }: CopyRequest): { source: string; target: string }[] {
  const invalid = (field: string, message: string): CordwoodError =>
    new CordwoodError('invalid', message, field);
  const sources = [...new Set(topics)];
  if (sources.length === 0 || sources.length > MAX_COPIED_TOPICS) {
    throw invalid('topics', `Name the topics to copy: from 1 to ${MAX_COPIED_TOPICS}.`);
  }
  if (as !== undefined && sources.length > 1) {
    throw invalid('as', 'Only a single topic can take another name.');
  }
  if (last === 0) throw invalid('last', 'The number of records must be 1 or more.');
  if (since !== undefined && until !== undefined && since >= until) {
    throw invalid('until', 'The time range must end after it starts.');
  }
  const check = (field: string, name: string): string => {
    const isInternal = isInternalTopic(name) || name === METADATA_TOPIC;
    const problem = isInternal ? internalTopicProblem(name) : topicNameProblem(name);
    if (problem) throw invalid(field, problem);
    return name;
  };
  return sources.map((source) => ({ source: check('topics', source), target: check('as', as ?? source) }));
}

function internalTopicProblem(name: string): string {
  return `${name} is an internal topic. Its records mean something only in their own cluster.`;
}

async function requireSource(
  end: CopyEnd,
  name: string,
  summary: TopicSummary | undefined,
): Promise<TopicSummary> {
  if (summary?.isInternal) throw new CordwoodError('invalid', internalTopicProblem(name), 'topics');
  if (summary) return summary;
  // A listing leaves out what the user may not see. Asking by name tells that from a topic that is not there.
  await end.records.extents(name);
  throw new CordwoodError('not-found', `The source has no topic ${name}.`, 'topics');
}

/** A topic from a laptop's single broker should not be a production cluster's only unreplicated one. */
function replicationFactorFor(source: TopicSummary, { brokers, defaults }: ClusterOverview): number {
  const wanted = Math.max(source.replicationFactor, defaults.replicationFactor);
  return Math.max(1, Math.min(wanted, brokers.filter(({ state }) => state === 'up').length));
}

/** Null without the permission, which a user who may read or write records often lacks. */
async function readableConfigs(
  { control }: CopyEnd,
  resource: ConfigResource,
): Promise<ConfigEntry[] | null> {
  try {
    return await control.configs(resource);
  } catch (error) {
    if (error instanceof CordwoodError && error.kind === 'forbidden') return null;
    throw error;
  }
}
