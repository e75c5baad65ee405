import { resolve } from 'node:path';
import { CordwoodError, fromErrorData } from '../../shared/errors.ts';
import { defaultDataFolder } from '../admin/home.ts';
import {
  type ClusterAddress,
  type ClusterOptions,
  DEFAULT_PORT,
  type TopicOptions,
} from '../cluster/options.ts';
import { brokerDefinitions } from '../controller/config/broker-settings.ts';
import { standardErrorLogger as log } from '../system/logger.ts';
import { stopOnSignal } from '../system/shutdown.ts';
import { realSystem } from '../system/system.ts';
import { readConfigFile } from './config-file.ts';
import { ExitCode } from './exit-code.ts';

export interface ServeFlags {
  data?: string;
  brokers?: number;
  port?: number;
  set?: Record<string, string>;
  topic?: TopicOptions[];
  config?: string;
  ui?: number | true;
  json?: true;
}

interface Served {
  address: ClusterAddress;
  ui: string | null;
  /** Resolves if the cluster loses its folder and nothing is left to serve. */
  evicted?: Promise<void>;
  close(): Promise<void>;
}

export async function serve(flags: ServeFlags): Promise<void> {
  if (flags.data === '') throw new CordwoodError('invalid', '--data names no folder.');
  const options: ClusterOptions = {
    dataFolder: resolve(flags.data ?? defaultDataFolder()),
    brokers: flags.brokers,
    port: flags.port ?? DEFAULT_PORT,
    settings: gatherSettings(flags),
    topics: flags.topic,
  };
  const starting =
    flags.ui === undefined ? serveHeadless(options) : serveWithUi(options, flags.ui === true ? 0 : flags.ui);
  // A signal during a long recovery lets it finish, and then stops cleanly.
  const running = stopOnSignal(async () => (await starting).close());
  const { address, ui, evicted } = await starting.catch(nameTheFlag);
  process.stdout.write(
    flags.json ? `${JSON.stringify({ ...address, ui })}\n` : describe(address, options.dataFolder, ui),
  );
  await (evicted ?? running);
}

function gatherSettings({ config, set }: ServeFlags): Record<string, string> {
  const file = config === undefined ? { settings: {}, unknown: [] } : readConfigFile(config);
  if (file.unknown.length > 0) {
    log('warning', `Ignoring these settings of ${config}: ${file.unknown.join(', ')}.`);
  }
  const settings = { ...file.settings, ...set };
  const inert = Object.keys(settings).filter((name) => brokerDefinitions.get(name)?.ignored);
  if (inert.length > 0) {
    log('warning', `These settings are accepted but have no effect: ${inert.join(', ')}.`);
  }
  return settings;
}

async function serveHeadless(options: ClusterOptions): Promise<Served> {
  const { hostCluster } = await import('../cluster/host.ts');
  const hosted = await hostCluster(options, realSystem(log));
  const evicted = hosted.evicted.then(({ message }) => {
    log('error', message);
    process.exitCode = ExitCode.couldNotRun;
  });
  return { address: hosted.cluster.address, ui: null, evicted, close: () => hosted.close() };
}

async function serveWithUi(options: ClusterOptions, port: number): Promise<Served> {
  if (port > 65_535) throw new CordwoodError('invalid', `--ui takes a port up to 65535, not ${port}.`);
  const [{ createApp }, { serveWeb }] = await Promise.all([
    import('../admin/app.ts'),
    import('../web/server.ts'),
  ]);
  const { app, cluster } = createApp(options);
  try {
    await cluster.start();
    if (cluster.status.state === 'failed') throw fromErrorData(cluster.status.error);
    const web = await serveWeb(app, { port });
    return {
      address: cluster.running.address,
      ui: web.url,
      close: () => web.close().finally(() => app.close()),
    };
  } catch (error) {
    await app.close();
    throw error;
  }
}

function nameTheFlag(error: unknown): never {
  if (!(error instanceof CordwoodError)) throw error;
  const brokerPort = error.kind === 'port-in-use' && error.field === 'port';
  const folder = error.kind === 'folder-in-use' || error.kind === 'folder-unusable';
  const hint = brokerPort
    ? ' Use --port PORT, or --port 0 for free ports.'
    : folder
      ? ' Use --data DIR for another folder.'
      : '';
  throw new CordwoodError(error.kind, error.message + hint);
}

function describe({ bootstrap, brokers }: ClusterAddress, dataFolder: string, ui: string | null): string {
  const lines = [
    `Cordwood is running ${brokers.length} broker${brokers.length === 1 ? '' : 's'}. Ctrl+C stops it.`,
    `  Bootstrap  ${bootstrap}`,
    `  Data       ${dataFolder}`,
    ...(ui === null ? [] : [`  App        ${ui}`]),
  ];
  return `${lines.join('\n')}\n`;
}
