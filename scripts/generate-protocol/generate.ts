import { join } from 'node:path';
import { format, resolveConfig } from 'prettier';
import type { Definitions } from './definitions.ts';
import { MESSAGES } from './messages.ts';
import { kebabCase } from './names.ts';
import { renderApiNames, renderCodecFile } from './render-file.ts';
import { renderRecordLayouts } from './render-layouts.ts';

export const GENERATED_FOLDER = join(import.meta.dirname, '../../src/main/protocol/generated');

/** What `GENERATED_FOLDER` should hold, by file name. */
export async function generateFiles(definitions: Definitions): Promise<Map<string, string>> {
  const files = new Map([
    ['api-names.ts', renderApiNames(definitions)],
    ['record-layouts.ts', renderRecordLayouts(definitions)],
  ]);
  for (const name of MESSAGES) files.set(`${kebabCase(name)}.ts`, renderCodecFile(name, definitions));
  for (const [fileName, source] of files) {
    const filepath = join(GENERATED_FOLDER, fileName);
    files.set(fileName, await format(source, { ...(await resolveConfig(filepath)), filepath }));
  }
  return files;
}
