import type { BrokerSettings } from '../controller/config/broker-settings.ts';
import { toLogConfig, topicSetting } from '../controller/config/topic-config.ts';
import type { Controller } from '../controller/controller.ts';
import type { Report } from '../controller/happenings.ts';
import { type MetadataRecord, nameOf, requirePartition, type Topic } from '../controller/metadata-image.ts';
import type { LogIdentity } from '../log/log-directory.ts';
import { ErrorCode } from '../protocol/error-code.ts';
import { orRefusal, Refusal } from '../protocol/refusal.ts';
import { repeat } from '../system/clock.ts';
import { isSystemError } from '../system/disk.ts';
import type { System } from '../system/system.ts';
import { Cleaner } from './cleaner.ts';
import { CleanupNotices } from './cleanup-options.ts';
import { Fetcher } from './fetcher.ts';
import { type FollowerPosition, type FollowerReply, Leader, type LeaderServices } from './leader.ts';
import type { Links, Peer } from './links.ts';
import type { Replica } from './replica.ts';
import type { ReplicaStore } from './replica-store.ts';
import { Retention } from './retention.ts';

const ANY_EPOCH = -1;
const MAX_TICK_MS = 1000;
const MIN_TICK_MS = 10;

export interface ReplicaManagerOptions {
  brokerId: number;
  controller: Controller;
  settings: BrokerSettings;
  links: Links;
  report: Report;
  onActivity: () => void;
}

/** Gives each of a broker's replicas the role that the metadata says: leader, follower, or gone. */
export class ReplicaManager implements Peer {
  readonly retention: Retention;
  readonly cleaner: Cleaner;
  private readonly leaders = new Map<Replica, Leader>();
  private readonly fetcher: Fetcher;
  /** Set while a folder could not be made or removed, say on a full disk. */
  private isBehind = false;
  /** It is tried again at each tick, and said once. */
  private hasSaidSo = false;

  constructor(
    private readonly system: System,
    readonly store: ReplicaStore,
    private readonly options: ReplicaManagerOptions,
  ) {
    const cleanup = { ...options, notices: new CleanupNotices(system.clock, options.report) };
    this.retention = new Retention(system, store, { ...cleanup, leaders: () => this.leaders.values() });
    this.cleaner = new Cleaner(system, store, cleanup);
    this.fetcher = new Fetcher(system, {
      ...options,
      follows: (replica) => this.find(replica.identity) === replica && !this.leaders.has(replica),
      onCopied: options.onActivity,
      onLogStartMoved: (replica) => this.retention.trimSoon(replica),
      onTruncatedBelowHighWatermark: () => store.saveCheckpoints(),
    });
    store.onLogStartSaved = (replica) => {
      if (this.leaders.has(replica)) replica.notify();
      else this.fetcher.wake(replica);
    };
  }

  start(signal: AbortSignal): void {
    const { brokerId, controller, settings, links } = this.options;
    signal.addEventListener('abort', () => this.stop(), { once: true });
    controller.onChange((records) => {
      this.apply(records);
      // After a failed sync, a tick does it.
      const finish = (): void => {
        if (!signal.aborted) this.reconcileEach([]);
      };
      if (this.store.hasDeletions) controller.synced().then(finish, () => {});
    }, signal);
    this.reconcileAll();
    links.attach(brokerId, this, signal);
    this.retention.start(signal);
    this.cleaner.start(signal);

    const maxLagMs = settings.number('replica.lag.time.max.ms');
    const tickMs = Math.max(MIN_TICK_MS, Math.min(MAX_TICK_MS, maxLagMs / 4));
    repeat(this.system.clock, tickMs, signal, () => {
      for (const replica of this.store.all()) if (replica.isDefective) this.rebuild(replica);
      if (this.isBehind) this.reconcileAll();
      else if (this.store.hasDeletions) this.reconcileEach([]);
      for (const leader of this.leaders.values()) leader.tick(tickMs, maxLagMs);
    });
  }

  /** The replica here, whether it leads or follows. Without one, the refusal is that of `requireLeader`. */
  requireReplica(topic: Topic, index: number): Replica {
    return this.store.find(topic.id, index) ?? this.requireLeader(topic, index).replica;
  }

  /** The leader that serves clients here, or Kafka's reason why there is none. */
  requireLeader(topic: Topic, index: number, currentLeaderEpoch = ANY_EPOCH): Leader {
    const { brokerId } = this.options;
    const partition = requirePartition(topic, index);
    const { replicas, leader: leaderId, leaderEpoch } = partition.state;
    if (
      replicas.includes(brokerId) &&
      currentLeaderEpoch !== ANY_EPOCH &&
      currentLeaderEpoch !== leaderEpoch
    ) {
      const code =
        currentLeaderEpoch < leaderEpoch ? ErrorCode.FENCED_LEADER_EPOCH : ErrorCode.UNKNOWN_LEADER_EPOCH;
      throw new Refusal(
        code,
        `${nameOf(partition)} is at leader epoch ${leaderEpoch}, not ${currentLeaderEpoch}.`,
      );
    }
    const replica = this.store.find(topic.id, index);
    const leader = replica && this.leaders.get(replica);
    if (leader) return leader;
    if (leaderId === brokerId && !replica) {
      throw new Refusal(
        ErrorCode.KAFKA_STORAGE_ERROR,
        `The folder of ${nameOf(partition)} could not be created.`,
      );
    }
    throw new Refusal(
      ErrorCode.NOT_LEADER_OR_FOLLOWER,
      `Broker ${brokerId} does not lead ${nameOf(partition)}.`,
    );
  }

  serveFollower(
    partition: LogIdentity,
    leaderEpoch: number,
    followerId: number,
    position: FollowerPosition,
  ): FollowerReply | null {
    const replica = this.find(partition);
    const leader = replica && this.leaders.get(replica);
    try {
      return leader?.epoch === leaderEpoch ? leader.serveFollower(followerId, position) : null;
    } catch (error) {
      replica?.noteFailure(error);
      throw error;
    }
  }

  wake(partition: LogIdentity): void {
    const replica = this.find(partition);
    if (replica) this.fetcher.wake(replica);
  }

  wakeAll(): void {
    for (const replica of this.store.all()) this.fetcher.restart(replica);
  }

  private find({ topicId, partition }: LogIdentity): Replica | undefined {
    return this.store.find(topicId, partition);
  }

  /** Gives up a defective replica, leadership included, and starts it again as an empty follower. */
  private rebuild(replica: Replica): void {
    const { brokerId, controller, report } = this.options;
    const { identity, state } = replica;
    const topic = controller.image.topicWithId(identity.topicId);
    if (!topic || !state.isr.some((id) => id !== brokerId && controller.leadership.isUp(id))) return;
    if (state.isr.includes(brokerId)) {
      const partition = requirePartition(topic, identity.partition);
      if (orRefusal(() => controller.leadership.replaceDamaged(brokerId, partition)) instanceof Refusal) {
        return;
      }
      if (this.find(identity) !== replica) return;
    }
    const text = `Broker ${brokerId} has lost files of {}, and is copying the partition afresh.`;
    report({ kind: 'isr', severity: 'danger', brokers: [brokerId], partition: replica.name, text });
    this.store.release(replica);
    this.reconcileEach([{ topicId: identity.topicId, index: identity.partition }]);
  }

  private stop(): void {
    this.fetcher.stop();
    for (const replica of this.leaders.keys()) this.resign(replica);
  }

  private apply(records: readonly MetadataRecord[]): void {
    const { image } = this.options.controller;
    // Any topic may inherit a broker's setting.
    if (records.some(({ type, key }) => type === 'config' && key.resource === 'broker')) {
      return this.reconcileAll();
    }
    this.reconcileEach(
      records.flatMap(({ type, key }) => {
        if (type === 'partition') return [key];
        if (type !== 'topic') return [];
        return image.topicWithId(key.id)?.partitions.map((_, index) => ({ topicId: key.id, index })) ?? [];
      }),
    );
  }

  private reconcileAll(): void {
    this.isBehind = false;
    this.reconcileEach([
      // What has gone comes first, since a new topic may need its name.
      ...[...this.store.all()].map(({ identity }) => ({
        topicId: identity.topicId,
        index: identity.partition,
      })),
      ...[...this.options.controller.image.partitions()].map(({ topic, index }) => ({
        topicId: topic.id,
        index,
      })),
    ]);
    this.hasSaidSo = this.isBehind;
    this.store.saveCheckpoints();
  }

  private reconcileEach(partitions: readonly { topicId: string; index: number }[]): void {
    let failure: Error | undefined;
    const steps = [
      () => this.store.finishDeletions(),
      ...partitions.map(
        ({ topicId, index }) =>
          () =>
            this.reconcile(topicId, index),
      ),
    ];
    for (const step of steps) {
      try {
        step();
      } catch (error) {
        if (!isSystemError(error)) throw error;
        failure = error;
      }
    }

    if (!failure) return;
    this.isBehind = true;
    if (this.hasSaidSo) return;
    this.hasSaidSo = true;
    this.system.log(
      'warning',
      `Broker ${this.options.brokerId} could not update its folders: ${failure.message}`,
    );
  }

  private reconcile(topicId: string, index: number): void {
    const { brokerId, controller, settings } = this.options;
    const topic = controller.image.topicWithId(topicId);
    const state = topic?.partitions[index];
    const found = this.store.find(topicId, index);
    if (!topic || !state?.replicas.includes(brokerId)) {
      if (!found) return;
      this.resign(found);
      this.store.delete(found);
      return;
    }

    const replica = found ?? this.store.create({ topic, index, state });
    const isNewTerm =
      replica.state.leaderEpoch !== state.leaderEpoch || replica.state.leader !== state.leader;
    // The last in-sync replica must be able to tell, at its next start, if it has less than the others.
    if (state.isr.length === 1 && replica.state.isr.length > 1) this.store.saveCheckpointsSoon();
    replica.state = state;
    if (state.isr.includes(brokerId)) replica.source = null;
    replica.configure(toLogConfig(topic.configs, settings));
    replica.wantedInSync = Number(topicSetting('min.insync.replicas', topic.configs, settings));
    if (isNewTerm) this.resign(replica);
    if (state.leader === brokerId) this.lead(replica).refresh();
    else if (isNewTerm) this.fetcher.restart(replica);
    else this.fetcher.wake(replica);
    replica.notify();
  }

  private lead(replica: Replica): Leader {
    const leader = this.leaders.get(replica) ?? new Leader(replica, this.leaderServices);
    this.leaders.set(replica, leader);
    return leader;
  }

  private resign(replica: Replica): void {
    const leader = this.leaders.get(replica);
    if (leader) leader.isCurrent = false;
    this.leaders.delete(replica);
    replica.notify();
  }

  private readonly leaderServices: LeaderServices = {
    alterIsr: ({ identity }, isr) => {
      const { controller } = this.options;
      const partition = requirePartition(controller.requireTopicWithId(identity.topicId), identity.partition);
      // If the metadata cannot be written, the ISR stays as it is, and the next tick or fetch asks again.
      orRefusal(() => controller.leadership.alterIsr(partition, isr));
    },
    onLogStartMoved: (replica) => this.retention.trimSoon(replica),
    wake: ({ identity }, followerId) =>
      this.options.links.reach(this.options.brokerId, followerId)?.wake(identity),
  };
}
