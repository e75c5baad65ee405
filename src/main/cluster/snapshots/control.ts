import type {
  ResetReport,
  RestoreReport,
  SnapshotList,
  SnapshotSummary,
} from '../../../shared/api/snapshots.ts';
import { once } from '../../system/once.ts';
import type { Cluster } from '../cluster.ts';
import type { LoadTarget, WrittenLog } from '../replacement/adopt.ts';

/** A restore, a reset and `adoptLogs` restart every broker, and resolve once clients are served again. */
export interface SnapshotControl {
  snapshots(): Promise<SnapshotList>;
  saveSnapshot(name: string, replace?: boolean): Promise<SnapshotSummary>;
  restoreSnapshot(name: string): Promise<RestoreReport>;
  deleteSnapshot(name: string): Promise<void>;
  reset(keepTopics: boolean): Promise<ResetReport>;
  /** A folder for a load to write its logs in. The caller removes it. */
  lendFolder(target: LoadTarget): Promise<string>;
  adoptLogs(target: LoadTarget, folder: string, logs: readonly WrittenLog[]): Promise<void>;
}

type Actions = typeof import('./actions.ts');

/** On first use, so that a start does not pay for it. */
export const loadActions = once(() => import('./actions.ts'));

export function controlSnapshots(cluster: Cluster): SnapshotControl {
  const inTurn = <Value>(action: (actions: Actions) => Promise<Value>): Promise<Value> =>
    cluster.inTurn(async () => {
      const actions = await loadActions();
      if (cluster.controller.isFrozen) await actions.finishReplacement(cluster);
      return action(actions);
    });

  return {
    snapshots: async () => (await loadActions()).shelfOf(cluster).list(),
    saveSnapshot: (name, replace = false) =>
      inTurn(({ saveSnapshot, shelfOf }) => saveSnapshot(cluster, shelfOf(cluster), { name, replace })),
    restoreSnapshot: (name) =>
      inTurn(({ restoreSnapshot, shelfOf }) => restoreSnapshot(cluster, shelfOf(cluster), name)),
    deleteSnapshot: (name) =>
      cluster.inTurn(async () => {
        const { deleteSnapshot, shelfOf } = await loadActions();
        await deleteSnapshot(cluster, shelfOf(cluster), name);
      }),
    reset: (keepTopics) => inTurn(({ resetCluster }) => resetCluster(cluster, keepTopics)),
    lendFolder: async (target) => (await loadActions()).lendFolder(cluster, target),
    adoptLogs: (target, folder, logs) => inTurn(({ adoptLogs }) => adoptLogs(cluster, target, folder, logs)),
  };
}
