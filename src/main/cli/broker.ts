import type { Fault } from '../../shared/api/cluster.ts';
import type { Remote } from '../../shared/rpc.ts';
import { dataFolderOf } from '../admin/home.ts';
import type { BrokerControl } from '../cluster/broker-control.ts';
import { withControl } from '../cluster/control-socket.ts';
import { printReport, printResult, type ReportFlags } from './output.ts';

export interface BrokerFlags extends ReportFlags {
  data?: string;
}

const OUTCOMES: Record<Fault, { done: string; already: string }> = {
  stop: { done: 'has stopped', already: 'is already down' },
  crash: { done: 'has crashed', already: 'is already down' },
  start: { done: 'is up', already: 'is already up' },
  isolate: { done: 'is cut off from replication', already: 'is already cut off from replication' },
  rejoin: { done: 'has rejoined replication', already: 'was not cut off' },
};

export function applyFault(fault: Fault, id: number, flags: BrokerFlags): Promise<void> {
  return run(
    flags,
    async (cluster) =>
      `Broker ${id} ${OUTCOMES[fault][(await cluster.applyFault(id, fault)) ? 'done' : 'already']}.`,
  );
}

export function setLatency(id: number, latencyMs: number, flags: BrokerFlags): Promise<void> {
  return run(flags, async (cluster) => {
    await cluster.setLatency(id, latencyMs);
    return latencyMs > 0 ? `Broker ${id} is slowed by ${latencyMs} ms.` : `Broker ${id} is not slowed.`;
  });
}

export async function addBroker(flags: BrokerFlags): Promise<void> {
  const { id, port, logDir } = await withControl(dataFolderOf(flags.data), (cluster: Remote<BrokerControl>) =>
    cluster.addBroker(),
  );
  printReport({ id, port, logDir }, flags, () => [`Broker ${id} is up on port ${port}.`]);
}

export function removeBroker(id: number, flags: BrokerFlags): Promise<void> {
  return run(flags, async (cluster) => {
    await cluster.removeBroker(id);
    return `Broker ${id} has been removed.`;
  });
}

async function run(
  { data }: BrokerFlags,
  action: (cluster: Remote<BrokerControl>) => Promise<string>,
): Promise<void> {
  printResult(await withControl(dataFolderOf(data), action));
}
