import { type Api, type CallName, calls, type Change } from '../../shared/api/calls.ts';
import type { FolderThreads } from './folder-threads.ts';

const LISTING_CALLS: CallName[] = [
  'folder.overview',
  'folder.setAside',
  'folder.locate',
  'folder.partitions',
  'folder.offsets',
  ...(Object.keys(calls) as CallName[]).filter((name) => name.startsWith('files.')),
];
const GROUP_CALLS: CallName[] = [
  'groups.list',
  'groups.describe',
  'groups.members',
  'groups.partitions',
  'transactions.list',
];

/** All that can be asked of an opened path. None of it writes there, and every other call is refused. */
export function folderApi(
  path: string,
  threads: FolderThreads,
  notify: (change: Change) => void,
): Partial<Api> {
  return {
    ...Object.fromEntries(
      LISTING_CALLS.map((name) => [name, (input: object) => threads.ask(path, name, input)]),
    ),
    'folder.listedReplica': async ({ topic, partition }) =>
      (await threads.replicas(path, topic, partition))[0]?.folder ?? null,
    ...Object.fromEntries(
      GROUP_CALLS.map((name) => [name, (input: object) => threads.askGroups(path, name, input)]),
    ),
    ...threads.health.api(
      path,
      () => notify('data'),
      (folder) =>
        threads.ask(path, 'folder.locate', { folder }).then(
          () => true,
          () => false,
        ),
    ),
    async 'folder.refresh'() {
      await threads.relist(path).finally(() => notify('status'));
      return null;
    },
  };
}
