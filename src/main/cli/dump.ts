import type { PayloadFormat } from '../../shared/api/decoded.ts';
import { CordwoodError } from '../../shared/errors.ts';
import { MAX_INT64 } from '../../shared/offsets.ts';
import { parseOffset, parseTime } from '../../shared/seek-target.ts';
import { dump as dumpPath } from '../inspect/dump/dump.ts';
import type { DumpItem, DumpOptions, DumpPart, Range } from '../inspect/dump/items.ts';
import { print, type Tally } from '../inspect/dump/print/print.ts';
import { discover, type Found } from '../inspect/folders/discover.ts';
import { ExitCode } from './exit-code.ts';
import { tell } from './output.ts';

export interface DumpFlags extends Omit<DumpOptions, 'offsets' | 'times' | 'batchesOnly'> {
  json?: true;
  batches?: true;
  payloads: boolean;
  payloadsOnly?: true;
  fromOffset?: string;
  toOffset?: string;
  fromTime?: string;
  toTime?: string;
  keyFormat?: PayloadFormat;
  valueFormat?: PayloadFormat;
  groups?: true;
}

export async function dump(paths: string[], flags: DumpFlags): Promise<void> {
  const options: DumpOptions = {
    ...flags,
    batchesOnly: flags.batches,
    offsets: parseRange('offset', flags.fromOffset, flags.toOffset, parseOffset),
    times: parseRange('time', flags.fromTime, flags.toTime, (text) => parseTime(text, 'utc')),
  };
  const tally: Tally = { files: 0, batches: 0, records: 0, entries: 0, problems: 0 };
  const chunks = print(
    flags.groups ? await groupsIn(paths, flags.topic) : contentsOf(paths.map(discover), options),
    {
      withSummary: !flags.groups,
      json: flags.json === true,
      isTerminal: process.stdout.isTTY,
      show: flags.payloadsOnly ? 'data' : flags.payloads ? 'all' : 'metadata',
      keyFormat: flags.keyFormat ?? 'text',
      valueFormat: flags.valueFormat ?? 'text',
    },
    tally,
  );
  for (const chunk of chunks) if (!(await write(chunk))) return;

  const isSearch = Boolean(options.offsets ?? options.times ?? flags.topic ?? flags.groups);
  const isEmpty = isSearch && tally.batches + tally.entries === 0 && !(flags.checkIndexes && tally.files > 0);
  if (isEmpty) tell(flags.groups ? NO_GROUPS : 'Nothing there matches.');
  process.exitCode = isEmpty || tally.problems > 0 ? ExitCode.notFoundOrDamaged : ExitCode.done;
}

function* contentsOf(opened: Found[], options: DumpOptions): Generator<DumpPart> {
  for (const found of opened) yield* dumpPath(found, options);
}

async function groupsIn(paths: string[], topic?: string): Promise<DumpItem[]> {
  const { dumpCountedGroups } = await import('./dump-groups.ts');
  return (await Promise.all(paths.map((path) => dumpCountedGroups(path, topic)))).flat();
}

const NO_GROUPS =
  'No group was found. They are kept in __consumer_offsets, of which a broker holds only some partitions.';

/** Waits for the reader, so that a slow one holds the dump back. False once it has gone. */
function write(chunk: Buffer): Promise<boolean> {
  return new Promise((resolve) => process.stdout.write(chunk, (error) => resolve(!error)));
}

function parseRange(
  name: string,
  from: string | undefined,
  to: string | undefined,
  parse: (text: string) => bigint,
): Range | undefined {
  if (from === undefined && to === undefined) return undefined;
  const range = { from: from === undefined ? 0n : parse(from), to: to === undefined ? MAX_INT64 : parse(to) };
  if (range.from > range.to) throw new CordwoodError('invalid', `--from-${name} lies after --to-${name}.`);
  return range;
}
