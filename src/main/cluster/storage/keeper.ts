import { dirname, join } from 'node:path';
import type { StorageTrouble } from '../../../shared/api/cluster.ts';
import { CordwoodError, messageOf } from '../../../shared/errors.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { repeat } from '../../system/clock.ts';
import { errorCodeOf, isSystemError } from '../../system/disk.ts';
import { isWithin } from '../../system/paths.ts';
import { controlBrokers } from '../broker-control.ts';
import type { BrokerNode } from '../broker-node.ts';
import type { ClusterParts } from '../cluster-parts.ts';
import { logsOf, Survey } from './survey.ts';
import { causeOf, failedStart, failedWrite } from './troubles.ts';

const CHECK_MS = 1000;
/** Without a failure, before it is over: a disk that is nearly full fails only some writes. */
const QUIET_CHECKS = 3;
/** Between two attempts to recover, when each fails again. */
const MAX_PAUSE_CHECKS = 8;
const MAX_TIMER_FAILURES = 3;
const TIMER_FAILURE_SPAN_MS = 3_600_000;
const PROBE_FILE = '.cordwood-probe';
/** The largest batch that a topic takes by default. */
const PROBE_BYTES = 1024 * 1024;

/**
 * Tells the user what is wrong with the disk, and brings back what that put out of service once a trial write
 * succeeds. A log whose files are in doubt is never patched up: its broker restarts, and recovers it as after a crash.
 */
export class StorageKeeper {
  trouble: StorageTrouble | null = null;
  isChecking = false;
  private readonly survey: Survey;
  /** Down through no wish of the user's. */
  private readonly downed = new Set<BrokerNode>();
  /** Where writes have failed, until a trial there succeeds. */
  private readonly suspects = new Set<string>();
  private readonly timerFailures = new WeakMap<BrokerNode, number[]>();
  /** What the last survey found. */
  private found: StorageTrouble | null = null;
  private quietChecks = 0;
  private lastComplaint = '';
  private pause = { checks: 0, left: 0 };

  constructor(private readonly cluster: ClusterParts) {
    this.survey = new Survey(cluster);
  }

  start(signal: AbortSignal): void {
    const { disk, system } = this.cluster;
    disk.onFailure = (error, path) => {
      if (causeOf(error) && !signal.aborted) this.noteFailure(error, path);
    };
    repeat(system.clock, CHECK_MS, signal, () => void this.check());
  }

  /** For a broker that the disk has brought down. */
  startLater(node: BrokerNode): void {
    this.downed.add(node);
  }

  /** Restarts the broker that lacks `folder`, without it. False for the data folder itself. */
  async startAfresh(folder: string): Promise<boolean> {
    if (this.trouble?.folder !== folder || !this.trouble.canStartAfresh) {
      throw new CordwoodError('refused', `${folder} is no longer what is missing. Nothing was given up.`);
    }
    if (folder === this.cluster.options.dataFolder) return false;
    const node = this.nodes().find(({ logDir }) => isWithin(logDir, folder));
    if (node) await this.restart(node);
    return true;
  }

  private noteFailure(error: Error, path: string): void {
    const { nodes, options } = this.cluster;
    // A broker's folder may be a link to another disk.
    this.suspects.add(nodes.find(({ logDir }) => isWithin(logDir, path))?.logDir ?? options.dataFolder);
    this.quietChecks = 0;
    if (this.trouble && (this.trouble.cause !== 'failing' || causeOf(error) !== 'full')) return;
    this.show(failedWrite(error, errorCodeOf(error) === 'EACCES' ? dirname(path) : options.dataFolder));
  }

  private async check(): Promise<void> {
    if (this.isChecking) return;
    this.isChecking = true;
    try {
      await this.mendWhatCanBe();
    } catch (error) {
      this.complain(error, this.cluster.options.dataFolder);
    } finally {
      this.isChecking = false;
    }
  }

  private async mendWhatCanBe(): Promise<void> {
    const { cluster, survey } = this;
    this.found = survey.ofCluster();
    if (this.found) return this.show(this.found);
    const troubles = new Map(this.nodes().map((node) => [node, survey.ofBroker(node)]));
    this.found = [...troubles.values()].find((trouble) => trouble !== null) ?? null;
    if (this.found) this.show(this.found);
    const isAnySound = [...troubles.values()].includes(null);
    for (const [node, trouble] of troubles) {
      // So that others lead in its place. A read-only one is better than none.
      const isUseless = trouble?.cause === 'missing' || (trouble?.cause === 'read-only' && isAnySound);
      if (isUseless && trouble.folder === node.logDir) await this.bringDown(node);
    }

    const due = [...troubles.keys()].filter((node) => !troubles.get(node) && this.needsRestart(node));
    const { failure } = cluster.controller.metadata.log;
    if (due.length === 0 && !failure) {
      if (this.found) return;
      await this.probeSuspects();
      if (this.suspects.size > 0 || ++this.quietChecks < QUIET_CHECKS) return;
      this.pause = { checks: 0, left: 0 };
      return this.show(null);
    }
    this.quietChecks = 0;
    if (this.pause.left-- > 0) return;
    await this.probeSuspects();
    if (this.suspects.has(cluster.options.dataFolder)) return;
    const ready = due.filter(({ logDir }) => !this.suspects.has(logDir));
    if (ready.length === 0 && !failure) return;
    const checks = Math.min(MAX_PAUSE_CHECKS, this.pause.checks * 2 || 1);
    this.pause = { checks, left: checks };
    if (failure) await cluster.inTurn(() => this.recoverMetadata());
    for (const node of ready) {
      await this.recover(node).catch((error: unknown) => this.complain(error, node.logDir));
    }
  }

  /** A bug that comes back at every start would otherwise drop the clients for good. */
  private async recover(node: BrokerNode): Promise<void> {
    const nowMs = this.cluster.system.clock.nowMs();
    const failures = (this.timerFailures.get(node) ?? []).filter(
      (atMs) => nowMs - atMs < TIMER_FAILURE_SPAN_MS,
    );
    if (node.hasFailed) failures.push(nowMs);
    this.timerFailures.set(node, failures);
    if (failures.length <= MAX_TIMER_FAILURES) return this.restart(node);
    this.timerFailures.delete(node);
    const cause = 'keeps failing, and stays down until you start it. The log has the error';
    await controlBrokers(this.cluster, cause).applyFault(node.id, 'crash');
  }

  /** Where the survey has found nothing, this error is what stands in the way in `folder`. */
  private complain(error: unknown, folder: string): void {
    this.quietChecks = 0;
    if (error instanceof CordwoodError && error.kind === 'not-running') return;
    // One failed write does not replace another, or two failing folders would take turns in the banner.
    const isOutdated = this.trouble?.cause === 'missing' || this.trouble?.cause === 'read-only';
    if (!this.found && (!this.trouble || (isOutdated && causeOf(error) !== this.trouble.cause))) {
      if (isSystemError(error)) this.show(failedWrite(error, folder));
      else if (error instanceof CordwoodError) this.show(failedStart(error, folder));
    }
    const isExpected = isSystemError(error) || error instanceof Refusal || error instanceof CordwoodError;
    const text = `The cluster cannot recover yet, and keeps trying: ${messageOf(error)}`;
    if (text !== this.lastComplaint) this.cluster.system.log(isExpected ? 'warning' : 'error', text);
    this.lastComplaint = text;
  }

  /** Those that should be serving. */
  private nodes(): BrokerNode[] {
    const { nodes } = this.cluster;
    for (const node of this.downed) {
      if (node.state === 'up' || !nodes.includes(node)) this.downed.delete(node);
    }
    return nodes.filter((node) => node.state === 'up' || this.downed.has(node));
  }

  private needsRestart(node: BrokerNode): boolean {
    return this.downed.has(node) || node.hasFailed || logsOf(node).some(({ failure }) => failure);
  }

  private async recoverMetadata(): Promise<void> {
    const { controller, disk, system } = this.cluster;
    await disk.rewriteDoubted(controller.metadata.log.directory, system.clock);
    await controller.recover();
  }

  private async bringDown(node: BrokerNode): Promise<void> {
    // The user may be starting it, and a crash would wait its turn and undo that.
    if (node.state !== 'up') return;
    const cause = 'went down, to recover its logs from what is on disk';
    if (await controlBrokers(this.cluster, cause).applyFault(node.id, 'crash')) this.downed.add(node);
  }

  private async restart(node: BrokerNode): Promise<void> {
    await this.bringDown(node);
    if (this.downed.has(node)) await controlBrokers(this.cluster).applyFault(node.id, 'start');
    this.downed.delete(node);
  }

  /** Leaves those that still fail. A broker that the user has stopped keeps nobody waiting. */
  private async probeSuspects(): Promise<void> {
    const inUse = [this.cluster.options.dataFolder, ...this.nodes().map(({ logDir }) => logDir)];
    for (const folder of this.suspects) if (!inUse.includes(folder)) this.suspects.delete(folder);
    for (const folder of inUse.filter((each) => this.suspects.has(each))) {
      try {
        // In turn, so that a stop waits for the file to go.
        await this.cluster.inTurn(() => this.probe(folder));
        this.suspects.delete(folder);
      } catch (error) {
        if (!isSystemError(error)) throw error;
        this.complain(error, folder);
      }
    }
  }

  private async probe(folder: string): Promise<void> {
    const { disk } = this.cluster;
    const path = join(folder, PROBE_FILE);
    if (disk.size(folder) === null) return;
    try {
      disk.writeFile(path, Buffer.alloc(PROBE_BYTES, 1));
      await disk.sync(path);
    } finally {
      disk.remove(path);
    }
  }

  private show(trouble: StorageTrouble | null): void {
    this.quietChecks = 0;
    if (trouble?.problem === this.trouble?.problem) return;
    this.trouble = trouble;
    this.cluster.timeline.report({
      kind: 'broker',
      severity: trouble ? 'danger' : 'info',
      brokers: [],
      text: trouble ? `${trouble.problem} ${trouble.advice}` : 'The data folder can be written again.',
    });
  }
}
