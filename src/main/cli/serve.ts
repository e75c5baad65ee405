import { CordwoodError, fromErrorData } from '../../shared/errors.ts';
import { countOf } from '../../shared/text.ts';
import { dataFolderOf, savedClusterOptions } from '../admin/home.ts';
import { type ClusterAddress, type ClusterOptions, DEFAULT_PORT } from '../cluster/options.ts';
import { spaceOutCollections } from '../system/collector.ts';
import { standardErrorLogger as log } from '../system/logger.ts';
import { stopOnSignal } from '../system/shutdown.ts';
import { realSystem } from '../system/system.ts';
import { applyFlags, type ClusterFlags, nameTheFlag } from './cluster-flags.ts';
import { ExitCode } from './exit-code.ts';

export interface ServeFlags extends ClusterFlags {
  data?: string;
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
  const base =
    flags.data === undefined
      ? savedClusterOptions()
      : { dataFolder: dataFolderOf(flags.data), port: DEFAULT_PORT };
  const options = applyFlags(base, flags);
  const starting =
    flags.ui === undefined ? serveHeadless(options) : serveWithUi(options, flags.ui === true ? 0 : flags.ui);
  // A signal during a long recovery lets it finish, and then stops cleanly.
  const running = stopOnSignal(async () => (await starting).close());
  const { address, ui, evicted } = await starting.catch(nameTheFlag).catch(offerAnotherFolder);
  process.stdout.write(
    flags.json ? `${JSON.stringify({ ...address, ui })}\n` : describe(address, options.dataFolder, ui),
  );
  spaceOutCollections();
  await (evicted ?? running);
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

function offerAnotherFolder(error: unknown): never {
  if (!(error instanceof CordwoodError && error.kind.startsWith('folder-'))) throw error;
  throw new CordwoodError(error.kind, `${error.message} Use --data DIR for another folder.`);
}

function describe(
  { bootstrap, containerBootstrap, brokers }: ClusterAddress,
  dataFolder: string,
  ui: string | null,
): string {
  const lines = [
    `Cordwood is running ${countOf(brokers.length, 'broker')}. Ctrl+C stops it.`,
    `  Bootstrap  ${bootstrap}`,
    ...(containerBootstrap === null ? [] : [`  Containers ${containerBootstrap}`]),
    `  Data       ${dataFolder}`,
    ...(ui === null ? [] : [`  App        ${ui}`]),
  ];
  return `${lines.join('\n')}\n`;
}
