import { basename, join } from 'node:path';
import { METADATA_TOPIC } from '../../../shared/topic-name.ts';
import type { Checked, VerifyReport } from '../../../shared/api/health.ts';
import { CordwoodError } from '../../../shared/errors.ts';
import { META_PROPERTIES } from '../../format/identity.ts';
import {
  discover,
  type Found,
  type FoundLogDirectory,
  type FoundPartition,
  looseFilesOf,
  REMOTE_INDEX_CACHE,
} from '../folders/discover.ts';
import { type FoundFile, listFolder } from '../folders/listing.ts';
import { Meter, type ProgressListener } from '../walk/meter.ts';
import { bytesOf, nameWithin, segmentsOf } from '../walk/segments.ts';
import { BrokerState } from './broker-state.ts';
import { Findings } from './findings.ts';
import { type Checking, checkLoneLog, checkOtherFiles, checkPartition, isIndex } from './partition-check.ts';
import { checkSmallFile } from './small-files.ts';

const ATTEMPTS = 3;
export const nothingChecked = (): Checked => ({
  partitions: 0,
  segments: 0,
  batches: 0,
  records: 0,
  bytes: 0,
});

/** Checks a file, a partition's folder, a log directory or a parent of several. It only reads. */
export async function verify(path: string, onProgress?: ProgressListener): Promise<VerifyReport> {
  const found = discover(path);
  const nameOf = (file: string): string => nameWithin(found, file);
  const findings = new Findings(nameOf);
  const checked = nothingChecked();
  const meter = new Meter(totalBytes(found), onProgress, nameOf);
  const homes = new Map<string, string>();

  for (const directory of found.logDirectories) {
    const checking = { findings, checked, meter, broker: new BrokerState(directory.files) };
    if (found.file) await checkFile(checking, found.file, directory.partitions[0]);
    else {
      for (const partition of directory.partitions) {
        if (isChecked(found, partition)) await checkSteadily(checking, partition);
        else findings.add('leftover', partition.path, null, `Its name ends in -${partition.fate}.`);
      }
      if (found.scope !== 'partition') await checkDirectory(checking, directory, homes);
    }
  }
  for (const { path: file, problem } of found.unreadable) findings.add('unreadable', file, null, problem);
  return { ...findings.list(), checked };
}

/** A folder that no broker serves is checked only when it was asked for by name. */
function isChecked({ scope }: Found, { fate }: FoundPartition): boolean {
  return fate === null || scope === 'partition';
}

function totalBytes(found: Found): number {
  const partitions = found.logDirectories
    .flatMap((directory) => directory.partitions)
    .filter((partition) => isChecked(found, partition));
  return found.file?.sizeBytes ?? partitions.reduce((sum, { files }) => sum + bytesOf(segmentsOf(files)), 0);
}

/** A running broker may replace segments under the check, which would look like damage. It is then done again. */
async function checkSteadily(checking: Checking, partition: FoundPartition): Promise<void> {
  const shapeOf = (files: FoundFile[]): string[] =>
    segmentsOf(files).map(
      ({ file, nextOffset }) => `${file.name} ${nextOffset === null ? '' : file.sizeBytes}`,
    );
  let listing = listFolder(partition.path);
  for (let attempt = 1; ; attempt++) {
    const [findings, checked] = [new Findings(checking.findings.nameOf), nothingChecked()];
    const isGone = listing.unreadable.some(
      ({ path, problem }) => path === partition.path && problem.startsWith('ENOENT'),
    );
    if (isGone) {
      return checking.findings.add(
        'other-moment',
        partition.path,
        null,
        'The folder went while it was being checked.',
      );
    }
    await checkPartition({ ...checking, findings, checked }, { ...partition, ...listing });
    if (findings.counts.error + findings.counts.warning > 0 && attempt < ATTEMPTS) {
      const before = shapeOf(listing.files);
      listing = listFolder(partition.path);
      if (before.join() !== shapeOf(listing.files).join()) continue;
    }
    checking.findings.absorb(findings);
    for (const key of Object.keys(checked) as (keyof Checked)[]) checking.checked[key] += checked[key];
    return;
  }
}

/** An index is checked with its segment, and a segment with its indexes. */
async function checkFile(
  checking: Checking,
  file: FoundFile,
  partition: FoundPartition | undefined,
): Promise<void> {
  const segment = segmentsOf(partition?.files ?? []).find(({ file: log }) =>
    isIndex(file) && !file.leftover ? log.offset === file.offset : log.path === file.path,
  );
  if (partition && segment) await checkPartition(checking, partition, segment);
  else if (file.kind === 'log' || file.kind === 'metadata-snapshot') await checkLoneLog(checking, file);
  else if (isIndex(file)) {
    throw new CordwoodError(
      'not-found',
      `An index can only be checked against its segment, and there is none beside ${file.path}.`,
      'path',
    );
  } else checkSmallFile(checking.findings, file);
}

/** `homes` has the folder of each partition seen so far, by broker. */
async function checkDirectory(
  checking: Checking,
  directory: FoundLogDirectory,
  homes: Map<string, string>,
): Promise<void> {
  const { findings, broker } = checking;
  const loose = new Set(looseFilesOf(directory));
  for (const { path } of loose) findings.add('loose-file', path, null, 'It lies in no partition’s folder.');
  // A folder that merely holds copies of partitions is nobody's log directory.
  if (!broker.isKnown) return;
  await checkOtherFiles(checking, {
    files: directory.files.filter((file) => !loose.has(file)),
    unreadable: [],
  });

  const misnamed = directory.partitions.filter(({ isNamed }) => !isNamed).map(({ path }) => basename(path));
  for (const name of [...directory.otherFolders, ...misnamed]) {
    if (name === REMOTE_INDEX_CACHE) continue;
    findings.add(
      'stops-broker',
      join(directory.path, name),
      null,
      'This folder is not named like a partition, as topic-0 is.',
    );
  }
  if (
    directory.partitions.some(({ topic }) => topic === METADATA_TOPIC) &&
    !directory.files.some(({ name }) => name === META_PROPERTIES)
  ) {
    findings.add(
      'stops-broker',
      join(directory.path, META_PROPERTIES),
      null,
      'The log directory has no meta.properties.',
      {
        advice: 'Restore the file. If this is a copy, it may just have been left out.',
      },
    );
  }
  for (const { path, fate } of broker.identity === null ? [] : directory.partitions) {
    if (fate) continue;
    const key = `${broker.identity} ${basename(path)}`;
    const home = homes.get(key);
    if (home === undefined) homes.set(key, path);
    else {
      findings.add(
        'stops-broker',
        path,
        null,
        `The same broker also has this partition in ${findings.nameOf(home)}.`,
        {
          advice:
            'Nothing, if these are two copies of one log directory. Otherwise compare the two, and move the worse away.',
        },
      );
    }
  }
}
