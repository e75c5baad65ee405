import { isAbsolute } from 'node:path';
import type { Arguments } from '../../shared/api/calls.ts';
import { CordwoodError, messageOf } from '../../shared/errors.ts';
import { checkContainerListener } from '../cluster/container-listener.ts';
import { readClusterId, SETTINGS_FILE } from '../cluster/data-folder.ts';
import { parseFolderSettings, readFolderSettings } from '../cluster/folder-settings.ts';
import {
  checkBrokersAndPort,
  checkReplicationFactor,
  type ClusterOptions,
  REPLICATION_FACTOR,
} from '../cluster/options.ts';
import { toUserError } from '../cluster/user-error.ts';
import { isWithin } from '../system/paths.ts';
import { realDisk } from '../system/real-disk.ts';
import { saveClusterOptions } from './home.ts';
import type { LocalCluster } from './local-cluster.ts';
import { resolveTyped } from './typed-path.ts';

/** Checks all that it can while the cluster still serves, and saves only what the cluster has started with. */
export async function applySettings(
  cluster: LocalCluster,
  wanted: Arguments<'settings.apply'>,
): Promise<void> {
  const { port, brokers, brokerSettings, containers } = wanted;
  const dataFolder = checkFolder(wanted.dataFolder, cluster.options.dataFolder);
  checkBrokersAndPort(brokers ?? 1, port);
  checkContainerListener({ port, containers }, brokers ?? 1);
  const isSameFolder = dataFolder === cluster.options.dataFolder;
  inField('brokerSettings', () => {
    const own = parseFolderSettings(brokerSettings ?? readFolderSettings(dataFolder), SETTINGS_FILE);
    const flags = isSameFolder ? [{ ...cluster.options, places: cluster.options.settingPlaces }] : [];
    // The restart would not notice, since surplus brokers go only after it.
    for (const { settings, places } of [own, ...flags]) {
      checkReplicationFactor(
        Number(settings?.[REPLICATION_FACTOR] ?? 1),
        brokers ?? Infinity,
        places?.[REPLICATION_FACTOR],
      );
    }
  });
  const isSameCluster = isSameFolder && cluster.status.state === 'running';
  const surplus = isSameCluster && brokers !== undefined ? await surplusBrokers(cluster, brokers) : [];

  const options: ClusterOptions = {
    // A command's flags were meant for its own folder.
    ...(isSameFolder && cluster.options),
    dataFolder,
    port,
    newFolderSettings: brokerSettings,
    containers,
    brokers: surplus.length > 0 ? undefined : brokers,
  };
  await cluster.restart(options).catch(blameField);
  if (cluster.isRemembered) save(options);
  for (const id of surplus) await cluster.running.control.removeBroker(id);
}

/** Empty for a path that is no data folder, as while it is being typed. Applying says what is wrong with it. */
export function settingsOfFolder(typed: string): string {
  let folder: string;
  try {
    folder = checkFolder(typed, null);
  } catch {
    return '';
  }
  return readFolderSettings(folder);
}

function checkFolder(typed: string, current: string | null): string {
  const folder = resolveTyped(typed, 'dataFolder');
  return inField('dataFolder', () => {
    // An app has no working directory that its user would know of.
    if (!isAbsolute(typed) && !/^~($|[/\\])/.test(typed)) throw new Error("Give the folder's whole path.");
    if (current !== null && folder !== current && isWithin(current, folder)) {
      throw new Error(`It lies inside the present data folder, ${current}.`);
    }
    readClusterId(realDisk, folder);
    return folder;
  });
}

/** The brokers past the first `count`, which can go only while they are empty. */
async function surplusBrokers(cluster: LocalCluster, count: number): Promise<number[]> {
  const surplus = (await cluster.running.control.overview()).brokers.slice(count);
  const busy = surplus.find(({ replicaCount }) => replicaCount > 0);
  if (!busy) return surplus.map(({ id }) => id);
  throw new CordwoodError(
    'refused',
    `Broker ${busy.id} holds replicas. Remove it on the Brokers screen, which moves them first.`,
    'brokers',
  );
}

function inField<Value>(field: string, check: () => Value): Value {
  try {
    return check();
  } catch (error) {
    throw new CordwoodError('invalid', messageOf(toUserError(error)), field);
  }
}

function blameField(error: unknown): never {
  if (!(error instanceof CordwoodError) || error.field !== undefined) throw error;
  if (error.kind.startsWith('folder-')) throw new CordwoodError(error.kind, error.message, 'dataFolder');
  // What is left for a start to find is a setting that does not fit the number of brokers.
  throw error.kind === 'invalid' ? new CordwoodError(error.kind, error.message, 'brokerSettings') : error;
}

function save(options: ClusterOptions): void {
  try {
    saveClusterOptions(options);
  } catch (error) {
    throw new CordwoodError(
      'refused',
      `The cluster runs with these settings, but they could not be saved: ${messageOf(error)}`,
    );
  }
}
