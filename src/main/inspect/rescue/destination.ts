import { existsSync, lstatSync, readdirSync, rmdirSync, statfsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { CordwoodError } from '../../../shared/errors.ts';
import { countOf } from '../../../shared/text.ts';
import { newNameProblem } from '../../system/paths.ts';
import { realDisk } from '../../system/real-disk.ts';
import type { Found } from '../folders/discover.ts';
import { leadsWithin, nearestExisting } from '../real-path.ts';
import { BrokerState } from '../verify/broker-state.ts';
import { syncFolder } from './new-file.ts';

export function checkDestination(found: Found, out: string, neededBytes: number): void {
  const refuse = (problem: string): CordwoodError => new CordwoodError('invalid', problem, 'out');
  const unfit = newNameProblem(out);
  if (unfit) throw refuse(unfit);
  const existing = nearestExisting(out);
  // A stray folder in a log directory would also keep its broker from starting.
  const sources = found.logDirectories.flatMap(({ path, files, partitions }) => [
    ...(new BrokerState(files).isKnown ? [path] : []),
    ...partitions.filter(({ isNamed }) => isNamed || !found.file).map((partition) => partition.path),
  ]);
  const source = [found.path, ...sources].find((path) => existsSync(path) && leadsWithin(path, out));
  if (source) {
    throw refuse(`${out} is inside ${source}, which a rescue only reads. Choose a folder outside it.`);
  }

  const stats = lstatSync(out, { throwIfNoEntry: false });
  if (stats && !(stats.isDirectory() && readdirSync(out).length === 0)) {
    throw refuse(`${out} already exists. A rescue never writes over files, so name a new folder.`);
  }
  if (stats && stats.dev !== lstatSync(dirname(out)).dev) {
    throw refuse(`${out} is a mount point. Name a new folder in it, such as ${join(out, 'rescued')}.`);
  }
  const { bavail, bsize, blocks } = statfsSync(existing);
  // Some network file systems report no size at all.
  if (blocks > 0 && bavail * bsize < neededBytes) {
    throw refuse(
      `The rescue needs up to ${countOf(neededBytes, 'byte')}, and the disk of ${basename(out)} has ${countOf(bavail * bsize, 'byte')} free.`,
    );
  }
}

export function publish(draft: string, out: string): void {
  // This fails if anything has come into it meanwhile.
  if (existsSync(out)) rmdirSync(out);
  realDisk.rename(draft, out);
  syncFolder(dirname(out));
}
