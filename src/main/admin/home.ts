import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { type Theme, THEMES } from '../../shared/api/settings.ts';
import { CordwoodError } from '../../shared/errors.ts';
import { type ClusterOptions, DEFAULT_PORT } from '../cluster/options.ts';
import { errorCodeOf } from '../system/disk.ts';
import { parseObject } from '../system/json.ts';
import { realDisk } from '../system/real-disk.ts';

const FORMAT_VERSION = 1;

/** The platform's usual place for an application's data, unless CORDWOOD_HOME names another. */
export function home(): string {
  return resolve(process.env.CORDWOOD_HOME || envPaths('cordwood', { suffix: '' }).data);
}

function settingsFile(): string {
  return join(home(), 'settings.json');
}

export function usualDataFolder(): string {
  return join(home(), 'data');
}

/** The app's, which the CLI uses too. */
function defaultDataFolder(): string {
  return savedClusterOptions().dataFolder;
}

/** The folder that a command's `--data` stands for. */
export function dataFolderOf(data: string | undefined): string {
  if (data === '') throw new CordwoodError('invalid', '--data names no folder.');
  return resolve(data ?? defaultDataFolder());
}

/**
 * The number of brokers and their settings are not among them: the data folder knows those. Throws rather than
 * guess, since the defaults may be another cluster.
 */
export function savedClusterOptions(): ClusterOptions {
  const problem = settingsProblem();
  if (problem) {
    throw new CordwoodError(
      'invalid',
      `${settingsFile()} ${problem}. Mend or remove it, or apply the app's Settings to replace it.`,
    );
  }
  const { dataFolder, port = DEFAULT_PORT, containers } = readSettings() as Partial<ClusterOptions>;
  return { dataFolder: dataFolder ? resolve(home(), dataFolder) : usualDataFolder(), port, containers };
}

/** By hand, since every command comes here and would wait for a schema library to load. */
export function settingsProblem(): string | null {
  const text = readText();
  if (text instanceof Error) return `cannot be read (${text.message})`;
  if (isDamaged(text)) return 'is not a JSON object';
  const { formatVersion = FORMAT_VERSION, dataFolder, port, containers = {} } = readSettings();
  if (formatVersion !== FORMAT_VERSION) {
    return `has format ${JSON.stringify(formatVersion)}, and this release reads format ${FORMAT_VERSION}`;
  }
  if (typeof containers !== 'object' || containers === null) return 'needs an object for "containers"';
  const listener = containers as Record<string, unknown>;
  const fields: [name: string, value: unknown, type: string][] = [
    ['dataFolder', dataFolder, 'string'],
    ['port', port, 'number'],
    ['containers.host', listener.host, 'string'],
    ['containers.port', listener.port, 'number'],
    ['containers.bind', listener.bind, 'string'],
  ];
  const wrong = fields.find(([, value, type]) => value !== undefined && typeof value !== type);
  return wrong ? `needs a ${wrong[2]} for "${wrong[0]}"` : null;
}

export function saveClusterOptions({ dataFolder, port, containers }: ClusterOptions): void {
  saveSettings({
    formatVersion: FORMAT_VERSION,
    // The usual folder is not named, so that it moves with the home.
    dataFolder: dataFolder === usualDataFolder() ? undefined : dataFolder,
    port,
    containers,
  });
}

export function savedTheme(): Theme | null {
  const { theme } = readSettings();
  return THEMES.find((known) => known === theme) ?? null;
}

/** Last opened first. */
export function recentPaths(): string[] {
  const { recentPaths: saved } = readSettings();
  return Array.isArray(saved) ? saved.filter((path) => typeof path === 'string') : [];
}

export function saveRecentPaths(paths: string[]): void {
  saveSettings({ recentPaths: paths });
}

/** Through a rename, since the app and `cordwood open` may read the file at any moment. */
export function saveSettings(changes: Record<string, unknown>): void {
  mkdirSync(home(), { recursive: true });
  if (settingsProblem()) copyFileSync(settingsFile(), `${settingsFile()}.damaged`);
  const draft = `${settingsFile()}.${process.pid}.tmp`;
  writeFileSync(
    draft,
    `${JSON.stringify({ formatVersion: FORMAT_VERSION, ...readSettings(), ...changes }, null, 2)}\n`,
  );
  realDisk.rename(draft, settingsFile());
}

export function readSettings(): Record<string, unknown> {
  const text = readText();
  return text instanceof Error ? {} : parseObject(text);
}

/** As after a slip in an editor. What it held may be the only note of where the data folder is. */
function isDamaged(text: string): boolean {
  if (/^\s*(\{\s*\}\s*)?$/.test(text)) return false;
  return !text.trim().startsWith('{') || Object.keys(parseObject(text)).length === 0;
}

function readText(): string | Error {
  try {
    return readFileSync(settingsFile(), 'utf8');
  } catch (error) {
    // There are none until the user changes one.
    return ['ENOENT', 'ENOTDIR'].includes(errorCodeOf(error) ?? '') ? '' : (error as Error);
  }
}
