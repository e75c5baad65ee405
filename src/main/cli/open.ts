import { resolve } from 'node:path';
import { CordwoodError } from '../../shared/errors.ts';
import { inSource } from '../../shared/source-path.ts';
import { createViewer } from '../admin/app.ts';
import { escapeControlCharacters } from '../system/logger.ts';
import { stopOnSignal } from '../system/shutdown.ts';
import { serveWeb } from '../web/server.ts';

export interface OpenFlags {
  ui?: number;
  json?: true;
}

export async function open(given: string, { ui: port = 0, json }: OpenFlags): Promise<void> {
  if (port > 65_535) throw new CordwoodError('invalid', `--ui takes a port up to 65535, not ${port}.`);
  // The shell has had its turn at a "~", so one that is left is part of a name.
  const path = given && resolve(given);
  const app = createViewer();
  try {
    const id = await app.open(path);
    const web = await serveWeb(app, { port });
    const running = stopOnSignal(() => web.close().finally(() => app.close()));
    const ui = `${web.url}#${inSource(id)}`;
    process.stdout.write(json ? `${JSON.stringify({ path, ui })}\n` : describe(path, ui));
    await running;
  } catch (error) {
    await app.close();
    throw error;
  }
}

function describe(path: string, ui: string): string {
  const { port } = new URL(ui);
  const lines = [
    `Cordwood is showing ${escapeControlCharacters(path)}, and only reads it. Ctrl+C stops it.`,
    `  App     ${ui}`,
    `  Remote  ssh -N -L ${port}:127.0.0.1:${port} THIS_HOST, then the same address`,
  ];
  return `${lines.join('\n')}\n`;
}
