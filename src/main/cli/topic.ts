import type { PartitionSummary, TopicSummary } from '../../shared/api/cluster.ts';
import { CordwoodError } from '../../shared/errors.ts';
import { MAX_PARTITIONS } from '../../shared/limits.ts';
import type { Remote } from '../../shared/rpc.ts';
import { countOf } from '../../shared/text.ts';
import { dataFolderOf } from '../admin/home.ts';
import { withControl } from '../cluster/control-socket.ts';
import type { ClusterControl } from '../cluster/control.ts';
import { inColumns } from './columns.ts';
import { isNotFound } from './failure.ts';
import { printReport, type ReportFlags, tell } from './output.ts';

export interface TopicFlags extends ReportFlags {
  data?: string;
  partitions?: number;
  replicationFactor?: number;
  set?: Record<string, string>;
  ifNotExists?: true;
  ifExists?: true;
  internal?: true;
}

type Control = Remote<ClusterControl>;
type Listed = Pick<TopicSummary, 'name' | 'id' | 'partitionCount' | 'replicationFactor' | 'sizeBytes'>;

interface Described extends Listed {
  /** Only its own. */
  settings: Record<string, string | null>;
  partitions: (Pick<
    PartitionSummary,
    'partition' | 'leader' | 'leaderEpoch' | 'logStartOffset' | 'highWatermark'
  > & { replicas: number[]; isr: number[] })[];
}

export function createTopic(name: string, flags: TopicFlags): Promise<void> {
  const { partitions, replicationFactor, set: settings } = flags;
  return withCluster(flags, async (control) => {
    const { created, difference } = await control.ensureTopic({
      name,
      partitions,
      replicationFactor,
      settings,
    });
    if (!created && !flags.ifNotExists) {
      throw new CordwoodError('refused', `The topic ${name} exists. With --if-not-exists that is no error.`);
    }
    if (difference) tell(difference);
    printReport({ created, ...(await readTopic(control, name)) }, flags, (topic) => [
      `${name} ${created ? 'has been created' : 'exists'}, with ${describeShape(topic)}.`,
    ]);
  });
}

export function listTopics(flags: TopicFlags): Promise<void> {
  return withCluster(flags, async (control) => {
    const all = (await control.overview()).topics;
    const topics = all.filter(({ isInternal }) => flags.internal ?? !isInternal).map(toListed);
    printReport({ topics }, flags, () =>
      inColumns([
        ['TOPIC', 'PARTITIONS', 'REPLICAS', 'BYTES'],
        ...topics.map((topic) => [
          topic.name,
          topic.partitionCount,
          topic.replicationFactor,
          topic.sizeBytes ?? '',
        ]),
      ]),
    );
  });
}

export function describeTopic(name: string, flags: TopicFlags): Promise<void> {
  return withCluster(flags, async (control) => {
    printReport(await readTopic(control, name), flags, (topic) => [
      `${name} has ${describeShape(topic)}.`,
      ...Object.entries(topic.settings).map(([setting, value]) => `  ${setting}=${value}`),
      '',
      ...inColumns([
        ['PARTITION', 'LEADER', 'REPLICAS', 'ISR', 'LOG START', 'HIGH WATERMARK'],
        ...topic.partitions.map(({ partition, leader, replicas, isr, logStartOffset, highWatermark }) => [
          partition,
          leader ?? 'none',
          replicas.join(),
          isr.join(),
          logStartOffset ?? '',
          highWatermark ?? '',
        ]),
      ]),
    ]);
  });
}

export function deleteTopic(name: string, flags: TopicFlags): Promise<void> {
  return withCluster(flags, async (control) => {
    const deleted = await control.deleteTopic(name).then(
      () => true,
      (error: unknown) => (flags.ifExists && isNotFound(error) ? false : Promise.reject(error)),
    );
    printReport({ deleted, name }, flags, () => [
      `${name} ${deleted ? 'has been deleted' : 'does not exist'}.`,
    ]);
  });
}

async function readTopic(control: Control, name: string): Promise<Described> {
  const summary = (await control.overview()).topics.find((topic) => topic.name === name);
  if (!summary) throw new CordwoodError('not-found', `There is no topic named ${name}.`);
  const configs = await control.configs({ type: 'topic', name });
  const partitions = await control.partitions({ topic: name, start: 0, limit: MAX_PARTITIONS });
  return {
    ...toListed(summary),
    settings: Object.fromEntries(configs.filter(({ isOwn }) => isOwn).map((own) => [own.name, own.value])),
    partitions: partitions.map(
      ({ partition, leader, leaderEpoch, replicas, logStartOffset, highWatermark }) => ({
        partition,
        leader,
        leaderEpoch,
        replicas: replicas.map(({ broker }) => broker),
        isr: replicas.filter(({ inSync }) => inSync).map(({ broker }) => broker),
        logStartOffset,
        highWatermark,
      }),
    ),
  };
}

function toListed({ name, id, partitionCount, replicationFactor, sizeBytes }: TopicSummary): Listed {
  return { name, id, partitionCount, replicationFactor, sizeBytes };
}

function describeShape({ partitionCount, replicationFactor }: Listed): string {
  return `${countOf(partitionCount, 'partition')} of ${countOf(replicationFactor, 'replica')}`;
}

function withCluster({ data }: TopicFlags, action: (control: Control) => Promise<void>): Promise<void> {
  return withControl(dataFolderOf(data), action);
}
