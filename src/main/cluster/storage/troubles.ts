/** What is wrong with the disk, in words for the user: the cause, the place and what to do. */
import type { StorageTrouble } from '../../../shared/api/cluster.ts';
import { errorCodeOf } from '../../system/disk.ts';

type Cause = StorageTrouble['cause'];

const CAUSES: Record<string, Cause | undefined> = {
  ENOSPC: 'full',
  EDQUOT: 'full',
  EROFS: 'read-only',
  EACCES: 'read-only',
  EIO: 'failing',
};

/** Undefined for an error that says nothing about the disk, such as a file that is not there or is held open. */
export function causeOf(error: unknown): Cause | undefined {
  return CAUSES[errorCodeOf(error) ?? ''];
}

export function failedWrite(error: Error, folder: string): StorageTrouble {
  const cause = causeOf(error) ?? 'failing';
  const trouble = (problem: string, remedy: string): StorageTrouble => ({
    cause,
    folder,
    problem,
    advice: `${remedy} Writes are refused until then, and resume by themselves.`,
    canStartAfresh: false,
  });
  if (cause === 'full') return trouble(`The disk that holds ${folder} is full.`, 'Free some space on it.');
  if (cause === 'read-only') {
    const remedy = errorCodeOf(error) === 'EROFS' ? 'Mount its disk for writing.' : 'Allow writing to it.';
    return trouble(`${folder} is read-only.`, remedy);
  }
  return trouble(
    `Writing in ${folder} has failed (${errorCodeOf(error) ?? error.message}).`,
    'Check the disk, and any other program that uses the folder.',
  );
}

export function failedStart({ message }: Error, folder: string): StorageTrouble {
  return {
    cause: 'failing',
    folder,
    problem: message,
    advice: 'It is tried again by itself.',
    canStartAfresh: false,
  };
}

/** `wayOut` is for a folder that is gone for good. */
function missing(what: string, folder: string, wayOut: string, canStartAfresh = true): StorageTrouble {
  return {
    cause: 'missing',
    folder,
    problem: `${what}, ${folder}, was removed or moved.`,
    advice: `Writes to it are refused, and resume by themselves if you put it back. If it is gone for good, ${wayOut}`,
    canStartAfresh,
  };
}

export function missingDataFolder(folder: string): StorageTrouble {
  return missing(
    'The data folder',
    folder,
    'start afresh: a restart opens what is there now, or makes an empty cluster.',
  );
}

export function missingMetadata(folder: string): StorageTrouble {
  const wayOut = 'export what you need while the cluster runs, and then remove the whole data folder.';
  return missing("The cluster's metadata", folder, wayOut, false);
}

export function missingLogDirectory(brokerId: number, folder: string): StorageTrouble {
  const wayOut = `start afresh: starting broker ${brokerId} copies what other brokers have, and the rest begins empty.`;
  return missing(`The folder of broker ${brokerId}`, folder, wayOut);
}

export function missingPartition(brokerId: number, name: string, folder: string): StorageTrouble {
  const wayOut = `start afresh: restarting broker ${brokerId} gives up the records that only it had.`;
  return missing(`The log of ${name}`, folder, wayOut);
}
