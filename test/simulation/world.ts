import { join } from 'node:path';
import { Cluster } from '../../src/main/cluster/cluster.ts';
import { type ClusterControl, controlCluster } from '../../src/main/cluster/control.ts';
import { BrokerSettings } from '../../src/main/controller/config/broker-settings.ts';
import { ErrorCode } from '../../src/main/protocol/error-code.ts';
import { Refusal } from '../../src/main/protocol/refusal.ts';
import { isSystemError } from '../../src/main/system/disk.ts';
import { CordwoodError } from '../../src/shared/errors.ts';
import { BYTE_AUDITOR, findOverdueDecision, findUnrest } from './audit.ts';
import { Device } from './device.ts';
import { Journal } from './journal.ts';
import { DATA_FOLDER, logDirectoryOf, readLogEnd } from './log-files.ts';
import { MemoryFiles } from './memory-files.ts';
import { MetadataWatch } from './metadata-watch.ts';
import { Network } from './network.ts';
import type { PartitionHistory } from './partition-history.ts';
import type { Platform } from './platforms.ts';
import type { Random } from './random.ts';
import { SimulatedProcess } from './simulated-process.ts';
import { VirtualTime } from './virtual-time.ts';

export const FIRST_PORT = 9092;
const POLL_MS = 50;
/** A minute, counted in polls so that a suspension uses none of it. */
const PATIENCE_POLLS = 1200;

export interface Setup {
  brokers: number;
  settings: Record<string, string>;
  maxDeviceDelayMs: number;
  /** Linux, unless given. */
  platform?: Platform;
  /** No folder is lost that holds a partition's last in-sync copy. */
  sparesLastCopies?: boolean;
  diskFails?: boolean;
  /** Decisions may then be lost, so `metadata` follows none. */
  losesPower?: boolean;
}

export function asText(settings: Record<string, string | number | boolean>) {
  return Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, String(value)]));
}

/** One machine with one data folder, on which the cluster starts, stops and is killed. */
export class World {
  readonly lostFolders = new Set<string>();
  readonly time = new VirtualTime();
  readonly journal = new Journal(this.time);
  readonly files: MemoryFiles;
  readonly network: Network;
  readonly metadata: MetadataWatch;
  /** Each is called after every step. */
  readonly observers = new Set<() => void>();
  auditor = BYTE_AUDITOR;
  process: SimulatedProcess | null = null;
  /** It outlasts a process. */
  diskFailure: ((operation: string) => string | null) | null = null;
  private started: Cluster | null = null;
  private isNew = true;
  private readonly pendingActions = new Set<Promise<unknown>>();

  constructor(
    readonly random: Random,
    readonly setup: Setup,
  ) {
    this.files = new MemoryFiles(setup.platform);
    if (setup.losesPower) this.files.device = new Device(random);
    this.network = new Network(this.time, random, this.journal);
    this.metadata = new MetadataWatch(
      this.files,
      this.journal,
      {
        allowsUnclean: setup.settings['unclean.leader.election.enable'] === 'true',
        minInSyncReplicas: Number(setup.settings['min.insync.replicas'] ?? 1),
      },
      () => (setup.losesPower ? 0 : this.decidedBelow),
    );
  }

  get cluster() {
    return this.process?.isDead ? null : this.started;
  }

  /** A decision that was refused may stay in the file, until the controller has recovered its log. */
  private get decidedBelow() {
    const log = this.cluster?.controller.metadata.log;
    return log?.failure ? Number(log.logEndOffset) : Infinity;
  }

  /** Whether an action is still under way, such as a broker's start. */
  get isBusy() {
    return this.cluster !== null && (this.pendingActions.size > 0 || this.cluster.storage.isChecking);
  }

  /** Lets time pass, one timer after another, until the story ends or a check fails. */
  async run(story: () => Promise<void>) {
    const { journal } = this;
    const onError = (error: unknown) => {
      // What a killed process still had on its stack can only unwind.
      if (!this.process?.isDead) journal.fail(`Nobody handled ${describeError(error)}`);
    };
    const onWarning = ({ name, message }: Error) => {
      if (name === 'MaxListenersExceededWarning') journal.fail(`Node warned: ${message}`);
    };
    process.on('unhandledRejection', onError).on('uncaughtException', onError).on('warning', onWarning);
    let isOver = false;
    story().then(
      () => (isOver = true),
      (error: unknown) => journal.fail(describeError(error)),
    );
    for (;;) {
      // A real turn of the event loop runs every continuation, and reports those that were rejected.
      await new Promise((resolve) => setImmediate(resolve));
      this.metadata.catchUp();
      for (const observe of this.observers) observe();
      if (isOver || journal.failure !== null) break;
      try {
        if (!this.time.step()) journal.fail('The story waits for something that cannot happen.');
      } catch (error) {
        onError(error);
      }
    }
    process.off('unhandledRejection', onError).off('uncaughtException', onError).off('warning', onWarning);
    return journal;
  }

  /** Resolves once the cluster serves, or has been killed at the operation that `isFatal` picks, or its disk has failed. */
  async start(isFatal?: (operation: string) => boolean) {
    const { setup, network } = this;
    this.journal.note('the process starts');
    const simulated = new SimulatedProcess(this.files, network, setup);
    simulated.disk.failureOf = (operation) => this.diskFailure?.(operation) ?? null;
    this.process = simulated;
    this.started = null;
    this.pendingActions.clear();
    if (isFatal) simulated.disk.isFatal = isFatal;
    const starting = Cluster.start(
      { dataFolder: DATA_FOLDER, port: FIRST_PORT, ...(this.isNew && { brokers: setup.brokers }) },
      {
        system: simulated.system,
        settings: new BrokerSettings(setup.settings),
        // What was under way in a killed process runs on until it meets the disk or a timer.
        bind: (...given) => (simulated.isDead ? new Promise(() => {}) : network.bind(...given)),
        onChange: () => {},
      },
    );
    await this.unlessKilled(
      'The start',
      starting.then((cluster) => {
        this.started = cluster;
        this.isNew = false;
      }),
    );
  }

  /** Whether it stopped cleanly. */
  async close() {
    const { cluster, process: simulated } = this;
    if (!cluster || !simulated) return false;
    this.journal.note('the cluster closes');
    const closing = cluster.close().finally(() => {
      const leaks = simulated.isDead ? [] : simulated.leaks();
      if (leaks.length > 0) this.journal.fail(`The closed cluster still holds ${leaks.join(', ')}.`);
    });
    const isClean = await this.unlessKilled('The close', closing);
    this.started = null;
    return isClean;
  }

  /** Does what a user might, without waiting for it. A refusal is in order; any other error is not. */
  act(description: string, action: (control: ClusterControl) => unknown) {
    const { cluster, process: simulated, journal } = this;
    if (!cluster) return;
    journal.note(`> ${description}`);
    const pending = new Promise((resolve) => resolve(action(controlCluster(cluster))))
      .catch((error: unknown) => {
        if (simulated?.isDead) return;
        if (error instanceof Refusal || error instanceof CordwoodError || this.isDiskFailure(error)) {
          journal.note(`refused: ${String(error)}`);
        } else journal.fail(`"${description}" threw ${describeError(error)}`);
      })
      .finally(() => this.pendingActions.delete(pending));
    this.pendingActions.add(pending);
  }

  finishActions() {
    return this.waitFor(() => (this.isBusy ? 'An action never ended' : null));
  }

  /** Of a broker that is down. Without a partition's name, the whole log directory goes. */
  loseFolder(brokerId: number, partitionName = '') {
    const path = join(logDirectoryOf(brokerId), partitionName);
    this.metadata.catchUp();
    const hit = this.metadata.partitions.filter(
      ({ name, state }) =>
        (partitionName === '' || name === partitionName) && state.replicas.includes(brokerId),
    );
    const isLastCopy = ({ state, wiped }: PartitionHistory) =>
      state.isr.every((id) => id === brokerId || wiped.has(id));
    if ((this.setup.sparesLastCopies && hit.some(isLastCopy)) || !this.files.remove(path)) return;
    this.journal.note(`> lose ${path}`);
    this.lostFolders.add(path);
    for (const partition of hit) {
      partition.loseFolder(brokerId, (id) => readLogEnd(this.files, id, partition.name, partition.topic.id));
    }
  }

  audit() {
    this.metadata.catchUp();
    const difference = this.cluster && this.metadata.findDifference(this.cluster.controller.image);
    if (difference) this.journal.fail(difference);
    for (const partition of this.metadata.partitions) {
      const [violation] = this.auditor.findViolations(this.files, this.cluster, partition);
      if (violation) this.journal.fail(violation);
      // A failing disk holds decisions up.
      const delay =
        this.cluster &&
        !this.isBusy &&
        !this.cluster.storage.trouble &&
        findOverdueDecision(this.cluster, partition);
      if (delay) this.journal.fail(delay);
    }
  }

  async converge() {
    await this.waitFor(() => {
      for (const partition of this.metadata.partitions) {
        const unrest = findUnrest(this.files, this.cluster!, partition, this.auditor);
        if (unrest) return `The cluster did not converge: ${unrest}`;
      }
      return null;
    });
    this.audit();
  }

  /** Waits until there is no obstacle, and fails with the last one if that takes too long. */
  async waitFor(findObstacle: () => string | null) {
    for (let polls = 0, obstacle; (obstacle = findObstacle()) !== null; polls++) {
      if (polls === PATIENCE_POLLS) this.journal.fail(`${obstacle}.`);
      await this.time.pass(POLL_MS);
    }
  }

  /** Whether a client must expect this refusal because of the disk. */
  excuses(errorCode: number) {
    return this.setup.diskFails === true && errorCode === ErrorCode.KAFKA_STORAGE_ERROR;
  }

  private isDiskFailure(error: unknown) {
    return error instanceof Refusal ? this.excuses(error.code) : this.setup.diskFails && isSystemError(error);
  }

  private async unlessKilled(what: string, work: Promise<void>) {
    const simulated = this.process!;
    let isDone = false;
    work.then(
      () => (isDone = true),
      (error: unknown) => {
        if (simulated.isDead) return;
        if (this.isDiskFailure(error)) simulated.kill(`by its user, after ${String(error)}`);
        else this.journal.fail(`${what} threw ${describeError(error)}`);
      },
    );
    await this.waitFor(() => (isDone || simulated.isDead ? null : `${what} never ended`));
    return isDone && !simulated.isDead;
  }
}

function describeError(error: unknown) {
  return error instanceof Error ? (error.stack ?? error.message) : String(error);
}
