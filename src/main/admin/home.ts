import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { DEFAULT_PORT } from '../cluster/options.ts';
import { parseObject } from '../system/json.ts';

/** The platform's usual place for an application's data, unless CORDWOOD_HOME names another. */
function home(): string {
  return resolve(process.env.CORDWOOD_HOME || envPaths('cordwood', { suffix: '' }).data);
}

function settingsFile(): string {
  return join(home(), 'settings.json');
}

/** Shared by the app and the CLI. */
export function defaultDataFolder(): string {
  return join(home(), 'data');
}

export function savedPort(): number {
  const { port } = readSettings();
  return typeof port === 'number' ? port : DEFAULT_PORT;
}

export function savePort(port: number): void {
  mkdirSync(home(), { recursive: true });
  writeFileSync(settingsFile(), `${JSON.stringify({ ...readSettings(), port }, null, 2)}\n`);
}

function readSettings(): Record<string, unknown> {
  try {
    return parseObject(readFileSync(settingsFile(), 'utf8'));
  } catch {
    // There are none until the user changes one.
    return {};
  }
}
