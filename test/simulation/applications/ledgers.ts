import { join } from 'node:path';
import type { Overrides } from '../../../src/main/controller/config/definition.ts';
import { liveReplica } from '../audit.ts';
import { logDirectoryOf, readSegments } from '../log-files.ts';
import type { PartitionHistory } from '../partition-history.ts';
import type { World } from '../world.ts';
import { entryBatchesIn, entriesIn } from './entries.ts';
import { Ledger, type LedgerEntry, type Policy } from './ledger.ts';

/** Keeps each partition's ledger. Cleaning takes several steps, so looking after each one misses no record. */
export class Ledgers {
  readonly listeners: ((entry: LedgerEntry, ledger: Ledger) => void)[] = [];
  private readonly byName = new Map<string, Ledger>();
  private readonly watched = new WeakSet<object>();

  constructor(private readonly world: World) {
    world.observers.add(() => this.catchUp());
    world.observers.add(() => this.watchShutDowns());
  }

  /** For judging what may have aged out, whichever way the clock was set. */
  get nowMs() {
    return this.world.time.elapsedMs + this.world.time.jumpedMs;
  }

  named(name: string) {
    return this.byName.get(name)!;
  }

  of(...topics: string[]) {
    return [...this.byName.values()].filter(({ topic }) => topics.includes(topic));
  }

  all() {
    return [...this.byName.values()];
  }

  /** Looking at followers too finds what a leader did in the very step in which it was killed. */
  catchUp({ withFollowers = false } = {}) {
    const { cluster, metadata } = this.world;
    if (!cluster) return;
    metadata.catchUp();
    for (const partition of metadata.partitions) {
      const ledger = this.byName.get(partition.name) ?? this.open(partition);
      for (const id of withFollowers ? partition.state.replicas : [partition.state.leader]) {
        const replica = liveReplica(cluster, id, partition);
        if (!replica) continue;
        const highWatermark = Number(replica.highWatermark);
        const logStart = Number(replica.log.logStartOffset);
        if (highWatermark > ledger.end) this.extend(ledger, id, highWatermark);
        if (logStart > ledger.logStart) this.moveStart(ledger, id, logStart);
      }
      if (partition.state.isr.length === partition.state.replicas.length) ledger.copiedBelow = ledger.end;
    }
  }

  read({ name }: Ledger, brokerId: number, from = 0) {
    return readSegments(this.world.files, join(logDirectoryOf(brokerId), name), from);
  }

  /** A leader may commit a record, as its follower goes down, and go down itself in the same step. */
  private watchShutDowns() {
    for (const node of this.world.cluster?.nodes ?? []) {
      if (this.watched.has(node)) continue;
      this.watched.add(node);
      const shutDown = node.shutDown.bind(node);
      node.shutDown = (state) => {
        this.catchUp();
        return shutDown(state);
      };
    }
  }

  private open({ topic, index, name }: PartitionHistory) {
    const { cluster, setup } = this.world;
    const { configs } = cluster!.controller.requireTopic(topic.name);
    const ledger = new Ledger(topic.name, index, toPolicy(configs, setup.settings));
    this.byName.set(name, ledger);
    return ledger;
  }

  private extend(ledger: Ledger, brokerId: number, highWatermark: number) {
    for (const entry of entriesIn(this.read(ledger, brokerId, ledger.end))) {
      if (entry.offset !== ledger.end || entry.offset >= highWatermark) continue;
      const added = ledger.add(entry, this.nowMs);
      for (const listener of this.listeners) listener(added, ledger);
    }
    if (ledger.end === highWatermark) return;
    this.world.journal.fail(
      `${ledger.name} on broker ${brokerId} lost offset ${ledger.end} before it was safe.`,
    );
  }

  private moveStart(ledger: Ledger, brokerId: number, logStart: number) {
    const { journal, time } = this.world;
    const { name, policy, deletion, entries } = ledger;
    const unasked = entries
      .slice(Math.max(ledger.logStart, deletion.asked), logStart)
      .filter((entry) => !ledger.removability(entry));
    ledger.logStart = logStart;
    journal.note(`${name} now starts at offset ${logStart}`);
    if (logStart > ledger.end) return journal.fail(`${name} starts at ${logStart}, past its high watermark.`);
    if (unasked.length === 0) return;
    const young = unasked.findLast(
      ({ timestampMs }) => timestampMs + policy.retentionMs >= time.latestWallMs,
    );
    if (!young) return journal.count('log starts moved by time');
    const keptBytes = entryBatchesIn(this.read(ledger, brokerId, logStart))
      .filter(({ baseOffset }) => baseOffset >= logStart)
      .reduce((sum, { start, end }) => sum + end - start, 0);
    // The segments after it may have gone by time, in the same check, and their files with them.
    const goneBytes = ledger.bytesBetween(young.offset + 1, logStart);
    if (keptBytes + goneBytes >= policy.retentionBytes) return journal.count('log starts moved by size');
    journal.fail(`${name} starts at ${logStart}, though no policy lets offset ${young.offset} go.`);
  }
}

function toPolicy(configs: Overrides, settings: Record<string, string>): Policy {
  const cleanup = configs['cleanup.policy'] ?? 'delete';
  const limit = (value = '-1') => (cleanup.includes('delete') && value !== '-1' ? Number(value) : Infinity);
  return {
    compacts: cleanup.includes('compact'),
    deleteRetentionMs: Number(settings['log.cleaner.delete.retention.ms'] ?? 86_400_000),
    retentionMs: limit(configs['retention.ms']),
    retentionBytes: limit(configs['retention.bytes']),
  };
}
