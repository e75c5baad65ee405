import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type FileCall, inspect } from '../../src/main/inspect/inspector.ts';
import type { Arguments } from '../../src/shared/api/calls.ts';
import type { Payload } from '../../src/shared/api/files.ts';
import { scratchFolder } from '../support/scratch.ts';

type Input<Name extends FileCall> = Omit<Arguments<Name>, 'topic' | 'partition' | 'broker'>;

export function folderWith(files: Record<string, Buffer | string>, name = 'old-0') {
  const folder = join(scratchFolder(), name);
  mkdirSync(folder);
  for (const [file, content] of Object.entries(files)) writeFileSync(join(folder, file), content);
  return folder;
}

/** The window's questions about a folder or a file. */
export function asking(path: string) {
  const ask = <Name extends FileCall>(name: Name, input: Input<Name>) =>
    inspect(path, name, { topic: 'old', partition: 0, broker: 0, ...input } as Arguments<Name>);
  return {
    ask,
    list: () => ask('files.list', {}),
    rows: (file: string) => ask('files.batches', { file, position: 0, before: 0, after: 1000 }).batches,
    records: (file: string, batchPosition: number, showSecrets = false) =>
      ask('files.records', { file, batchPosition, start: 0, limit: 1000, showSecrets }),
    byOffset: (offset: number) => ask('files.seek', { target: { by: 'offset', offset: BigInt(offset) } }),
    byTime: (timestamp: bigint) => ask('files.seek', { target: { by: 'time', timestamp } }),
  };
}

export function textOf(payload: Payload | null | undefined) {
  return payload && Buffer.from(payload.bytes).toString();
}
