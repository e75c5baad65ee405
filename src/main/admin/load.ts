import { rm } from 'node:fs/promises';
import type { Progress } from '../../shared/api/health.ts';
import type { LoadReport, LoadRequest } from '../../shared/api/snapshots.ts';
import { CordwoodError, messageOf } from '../../shared/errors.ts';
import { groupBy } from '../../shared/group-by.ts';
import type { Remote } from '../../shared/rpc.ts';
import type { ClusterControl } from '../cluster/control.ts';
import type { CommittedPlace } from '../inspect/load/survey.ts';
import { inHealthThread } from './health-thread.ts';
import type { JobControl } from './jobs.ts';

/** Loads partitions from Kafka's files at `path`. The cluster changes only once all of them have been read. */
export async function loadPartitions(
  path: string,
  request: LoadRequest,
  cluster: Remote<ClusterControl>,
  job: JobControl<Progress>,
): Promise<LoadReport> {
  let folder: string | undefined;
  try {
    const { target, out, copied, places } = await inHealthThread(job, async (worker) => {
      const source = await worker.surveyLoad(path, request.topic, request.partition);
      const target = {
        topic: request.name ?? source.topic,
        partitionCount: source.partitionCount,
        partitions: source.replicas.map(({ partition }) => partition),
        replace: request.replace === true,
      };
      const out = (folder = await cluster.lendFolder(target));
      const copied = await worker.copyLogs(source.replicas, { topic: target.topic, out });
      return {
        target,
        out,
        copied,
        places: request.groups ? await worker.committedPlaces(path, source.topic) : [],
      };
    });
    job.signal.throwIfAborted();
    const logs = copied.map(({ log }) => log);
    await cluster.adoptLogs(target, out, logs);
    const loaded = new Set(target.partitions);
    const own = places.filter(({ partition }) => loaded.has(partition));
    const groups = await commitPlaces(cluster, target.topic, own);
    return { topic: target.topic, partitions: copied.map(({ report }) => report), groups };
  } finally {
    // The cluster's next start removes what cannot be removed now.
    if (folder !== undefined) await rm(folder, { recursive: true, force: true }).catch(() => {});
  }
}

async function commitPlaces(
  cluster: Remote<ClusterControl>,
  topic: string,
  places: readonly CommittedPlace[],
): Promise<LoadReport['groups']> {
  const groups: LoadReport['groups'] = [];
  for (const [group, own] of groupBy(places, (place) => [place.group])) {
    const offsets = own.map(({ partition, offset }) => ({ topic, partition, offset }));
    try {
      await cluster.setOffsets({ group, offsets });
      groups.push({ group, problem: null });
    } catch (error) {
      // The records are in by now, and one group that is running here need not cost the others their offsets.
      if (!(error instanceof CordwoodError)) throw error;
      groups.push({ group, problem: messageOf(error) });
    }
  }
  return groups;
}
