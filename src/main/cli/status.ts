import { existsSync } from 'node:fs';
import type { BrokerSummary, ClusterOverview } from '../../shared/api/cluster.ts';
import { CordwoodError } from '../../shared/errors.ts';
import { countOf } from '../../shared/text.ts';
import { dataFolderOf } from '../admin/home.ts';
import { withControl } from '../cluster/control-socket.ts';
import type { ClusterControl } from '../cluster/control.ts';
import { inColumns } from './columns.ts';
import { ExitCode } from './exit-code.ts';
import { printReport, type ReportFlags } from './output.ts';

export interface StatusFlags extends ReportFlags {
  data?: string;
}

interface Status extends Pick<
  ClusterOverview,
  'clusterId' | 'bootstrap' | 'containerBootstrap' | 'storageTrouble'
> {
  running: true;
  data: string;
  brokers: Pick<BrokerSummary, 'id' | 'port' | 'logDir' | 'state' | 'isolated' | 'latencyMs'>[];
  topicCount: number;
  groupCount: number;
  offlinePartitions: number;
  underReplicatedPartitions: number;
}

export async function status(flags: StatusFlags): Promise<void> {
  const data = dataFolderOf(flags.data);
  try {
    const overview = await withControl<ClusterControl, ClusterOverview>(data, (control) =>
      control.overview(),
    );
    printReport(toStatus(data, overview), flags, describe);
    const isServing = overview.brokers.some(({ state }) => state === 'up');
    if (!isServing || overview.storageTrouble) process.exitCode = ExitCode.notFoundOrDamaged;
  } catch (error) {
    if (!(error instanceof CordwoodError && error.kind === 'not-running')) throw error;
    printReport({ running: false, data }, flags, () => [
      existsSync(data)
        ? `No cluster is running on ${data}.`
        : `No cluster is running on ${data}: there is no such folder. One whose folder was removed or moved refuses writes until it is back.`,
    ]);
    process.exitCode = ExitCode.notFoundOrDamaged;
  }
}

function toStatus(data: string, overview: ClusterOverview): Status {
  const { clusterId, bootstrap, containerBootstrap, brokers, topics, groupCount, storageTrouble } = overview;
  return {
    running: true,
    data,
    clusterId,
    bootstrap,
    containerBootstrap,
    brokers: brokers.map(({ id, port, logDir, state, isolated, latencyMs }) => ({
      id,
      port,
      logDir,
      state,
      isolated,
      latencyMs,
    })),
    topicCount: topics.filter(({ isInternal }) => !isInternal).length,
    groupCount: groupCount ?? 0,
    offlinePartitions: topics.reduce((sum, topic) => sum + topic.offlinePartitions, 0),
    underReplicatedPartitions: topics.reduce((sum, topic) => sum + topic.underReplicatedPartitions, 0),
    storageTrouble,
  };
}

function describe(status: Status): string[] {
  const { brokers, containerBootstrap, offlinePartitions, underReplicatedPartitions, storageTrouble } =
    status;
  const facts = [
    ['Bootstrap', status.bootstrap],
    ...(containerBootstrap === null ? [] : [['Containers', containerBootstrap]]),
    ['Data', status.data],
    ['Partitions', `${offlinePartitions} offline, ${underReplicatedPartitions} under-replicated`],
    ...brokers.map((broker) => [`Broker ${broker.id}`, describeBroker(broker)]),
  ];
  return [
    `Cordwood is running, with ${countOf(status.topicCount, 'topic')} and ${countOf(status.groupCount, 'group')}.`,
    ...inColumns(facts).map((line) => `  ${line}`),
    ...(storageTrouble ? [storageTrouble.problem, storageTrouble.advice] : []),
  ];
}

function describeBroker({ state, port, isolated, latencyMs }: Status['brokers'][number]): string {
  return [
    `port ${port}`,
    state,
    ...(isolated ? ['cut off from replication'] : []),
    ...(latencyMs > 0 ? [`slowed by ${latencyMs} ms`] : []),
  ].join(', ');
}
