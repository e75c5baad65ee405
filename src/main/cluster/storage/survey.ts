/** Looks for folders that have gone or turned read-only. An open descriptor would go on working in both. */
import { join } from 'node:path';
import type { StorageTrouble } from '../../../shared/api/cluster.ts';
import { META_PROPERTIES } from '../../format/identity.ts';
import type { PartitionLog } from '../../log/partition-log.ts';
import type { Replica } from '../../replication/replica.ts';
import { errorCodeOf, isSystemError } from '../../system/disk.ts';
import type { BrokerNode } from '../broker-node.ts';
import type { ClusterParts } from '../cluster-parts.ts';
import {
  causeOf,
  failedWrite,
  missingDataFolder,
  missingLogDirectory,
  missingMetadata,
  missingPartition,
} from './troubles.ts';

/** Of each broker, in each survey, so that an idle cluster's system calls do not follow its size. */
const LOGS_PER_SURVEY = 16;

/** Each method makes the logs that it finds in trouble refuse writes. */
export class Survey {
  private round = 0;
  /** The replicas of brokers whose files have been away. A folder that is copied back is there long before its contents. */
  private readonly awaited = new Map<BrokerNode, Replica[]>();
  /** What to show until the metadata log is whole again. */
  private metadataAwaited: StorageTrouble | null = null;

  constructor(private readonly cluster: ClusterParts) {}

  /** What concerns every broker. */
  ofCluster(): StorageTrouble | null {
    const { controller, disk, nodes, options } = this.cluster;
    const { log } = controller.metadata;
    this.round++;
    if (!disk.isDataFolderInPlace) {
      for (const node of nodes) this.noteAway(node);
      this.metadataAwaited = missingDataFolder(options.dataFolder);
      return this.metadataAwaited;
    }
    const isAway = log.isGone || ((this.metadataAwaited !== null || wasReplaced(log)) && log.lacksBytes);
    this.metadataAwaited = isAway ? (this.metadataAwaited ?? missingMetadata(log.directory)) : null;
    const readOnly =
      this.checkWritable(options.dataFolder, () => [log, ...nodes.flatMap(logsOf)]) ??
      this.checkWritable(log.directory, () => [log]);
    return readOnly ?? this.metadataAwaited;
  }

  ofBroker(node: BrokerNode): StorageTrouble | null {
    const trouble = this.ofFolders(node);
    // A read-only folder too may be mended by a copy.
    if (trouble || this.awaited.has(node) || logsOf(node).some(wasReplaced)) this.noteAway(node);
    if (trouble) return trouble;
    const partial = this.awaited.get(node)?.find(({ log }) => log.lacksBytes);
    if (partial) return missingPartition(node.id, partial.name, partial.log.directory);
    this.awaited.delete(node);
    return null;
  }

  /** One that is down keeps those that it had. */
  private noteAway(node: BrokerNode): void {
    if (node.broker) this.awaited.set(node, [...node.broker.store.all()]);
  }

  private ofFolders(node: BrokerNode): StorageTrouble | null {
    const { id, logDir } = node;
    if (this.cluster.disk.size(join(logDir, META_PROPERTIES)) === null) {
      return missingLogDirectory(id, logDir);
    }
    const replicas = [...(node.broker?.store.all() ?? [])];
    const rounds = Math.ceil(replicas.length / LOGS_PER_SURVEY);
    let trouble = this.checkWritable(logDir, () => logsOf(node));
    for (const [place, replica] of replicas.entries()) {
      const { log, name } = replica;
      if (!log.failure && place % rounds !== this.round % rounds) continue;
      trouble ??= this.checkWritable(log.directory, () => [log]);
      if (trouble || !log.isGone) continue;
      replica.noteGone();
      trouble = missingPartition(id, name, log.directory);
    }
    return trouble;
  }

  private checkWritable(folder: string, logsIn: () => PartitionLog[]): StorageTrouble | null {
    try {
      this.cluster.disk.unwatched.checkWritable(folder);
      return null;
    } catch (error) {
      if (!isSystemError(error)) throw error;
      if (causeOf(error) !== 'read-only') return null;
      for (const log of logsIn()) log.fail(error);
      return failedWrite(error, folder);
    }
  }
}

function wasReplaced({ failure }: PartitionLog): boolean {
  return errorCodeOf(failure) === 'ENOENT';
}

export function logsOf({ broker }: BrokerNode): PartitionLog[] {
  return Array.from(broker?.store.all() ?? [], ({ log }) => log);
}
