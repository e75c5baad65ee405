/** Answers the window's questions about an opened path, from a listing that is kept until a refresh. */
import type { Arguments, CallName, CallsOf, Result } from '../../../shared/api/calls.ts';
import type { FolderLocation } from '../../../shared/api/sources.ts';
import { CordwoodError } from '../../../shared/errors.ts';
import { type FileCall, inspect } from '../inspector.ts';
import type { Catalog } from './catalog.ts';
import { catalogOf } from './catalogs.ts';

type ListingCall = Exclude<CallsOf<'folder'>, 'folder.refresh' | 'folder.listedReplica'>;
type Replica = Arguments<'files.list'>;

const answers: { [Name in ListingCall]: (catalog: Catalog, input: Arguments<Name>) => Result<Name> } = {
  'folder.overview': ({ overview }) => overview,
  'folder.setAside': ({ setAside }, { start, limit }) => setAside.slice(start, start + limit),
  'folder.partitions': ({ topics }, { topic, start, limit }) =>
    (topic === undefined ? [...topics.values()].flat() : (topics.get(topic) ?? [])).slice(
      start,
      start + limit,
    ),
  'folder.locate'(catalog, { folder }) {
    const { replica, fate } = locate(catalog, folder);
    return { replica, fate };
  },
  'folder.offsets'(catalog, { folder }) {
    const { path, replica } = locate(catalog, folder);
    if (!replica) throw new CordwoodError('invalid', `${folder} is not a replica's folder.`);
    const { logStartOffset, logEndOffset } = inspect(path, 'files.list', replica);
    return { logStartOffset, logEndOffset };
  },
};

export function openFolder(path: string): void {
  catalogOf(path);
}

export function askFolder(path: string, name: CallName, input: object): unknown {
  const catalog = catalogOf(path);
  if (Object.hasOwn(answers, name)) return answers[name as ListingCall](catalog, input as never);
  return inspect(resolveReplica(catalog, input as Replica), name as FileCall, input as never);
}

/** A name from the window is only ever looked up, never joined to a path, so none can lead outside. */
function locate({ folders }: Catalog, folder: string): FolderLocation & { path: string } {
  const found = folders.get(folder);
  if (!found) throw new CordwoodError('not-found', `"${folder}" is not a Kafka folder in the opened path.`);
  return found;
}

function resolveReplica(catalog: Catalog, { topic, partition, broker, folder }: Replica): string {
  const named =
    folder ??
    catalog.topics
      .get(topic)
      ?.find((held) => held.partition === partition)
      ?.replicas.find((replica) => replica.broker === broker)?.folder;
  if (named === undefined) {
    throw new CordwoodError(
      'not-found',
      `There is no replica of ${topic}-${partition} on broker ${broker} here.`,
    );
  }
  return locate(catalog, named).path;
}
