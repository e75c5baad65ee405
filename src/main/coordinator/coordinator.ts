import { messageOf } from '../../shared/errors.ts';
import type { InternalTopicName } from '../../shared/topic-name.ts';
import type { BrokerSettings } from '../controller/config/broker-settings.ts';
import type { Controller } from '../controller/controller.ts';
import type { Report } from '../controller/happenings.ts';
import { nameOf, type Partition, requirePartition } from '../controller/metadata-image.ts';
import { ErrorCode } from '../protocol/error-code.ts';
import { orRefusal, Refusal } from '../protocol/refusal.ts';
import type { Leader } from '../replication/leader.ts';
import type { ReplicaManager } from '../replication/replica-manager.ts';
import { delay } from '../system/clock.ts';
import type { System } from '../system/system.ts';
import { coordinatingPartition } from './internal-topics.ts';
import { quote } from './quote.ts';
import { type ReplayedState, StateLog } from './state-log.ts';

const RELOAD_DELAY_MS = 5000;

/** What a broker lends its coordinators. */
export interface CoordinatorHost {
  brokerId: number;
  system: System;
  settings: BrokerSettings;
  controller: Controller;
  replicas: ReplicaManager;
  report: Report;
  onActivity: () => void;
}

/** What makes a coordinator one of groups or one of transactions. */
export interface ShardKind<State extends ReplayedState, Shard> {
  topic: InternalTopicName;
  newState(): State;
  /** Called once the log is loaded. `signal` aborts when this broker stops leading the partition. */
  open(log: StateLog<State>, signal: AbortSignal): Shard;
}

interface Term<State extends ReplayedState, Shard> {
  log: StateLog<State>;
  ended: AbortController;
  /** Or why there is none yet. */
  shard: Shard | Refusal;
  /** Resolves when loading has succeeded, failed or been given up. */
  loading?: Promise<void>;
}

/** Keeps a shard for each partition of an internal topic that this broker leads, and routes ids to them. */
export class Coordinator<State extends ReplayedState, Shard> {
  private readonly terms = new Map<number, Term<State, Shard>>();
  private isRunning = false;
  private isUpdateDue = false;

  constructor(
    private readonly host: CoordinatorHost,
    private readonly kind: ShardKind<State, Shard>,
  ) {}

  start(signal: AbortSignal): void {
    this.isRunning = true;
    const stop = (): void => {
      this.isRunning = false;
      this.update();
    };
    signal.addEventListener('abort', stop, { once: true });
    this.host.controller.onChange(() => this.updateSoon(), signal);
    this.updateSoon();
  }

  /** The shard that holds a group or a transactional id, or Kafka's reason why this broker has none. */
  shardFor(id: string): Shard {
    const { controller, brokerId } = this.host;
    const topic = controller.image.topicNamed(this.kind.topic);
    const term = topic && this.termOf(coordinatingPartition(topic, id));
    if (term) return shardOf(term);
    throw new Refusal(ErrorCode.NOT_COORDINATOR, `Broker ${brokerId} does not coordinate ${quote(id)}.`);
  }

  /** By partition, each shard here or why it is not ready. */
  shards(): Map<number, Shard | Refusal> {
    this.update();
    return new Map([...this.terms].map(([index, term]) => [index, orRefusal(() => shardOf(term))]));
  }

  /** Refused while any is loading, since a list without it would mislead. */
  requireShards(): Shard[] {
    this.update();
    return [...this.terms.values()].map(shardOf);
  }

  async loaded(): Promise<void> {
    this.update();
    for (const { loading } of this.terms.values()) await loading;
  }

  /** Loading may append, which has no place in the middle of a change to the metadata. */
  private updateSoon(): void {
    if (this.isUpdateDue) return;
    this.isUpdateDue = true;
    queueMicrotask(() => this.update());
  }

  private update(): void {
    this.isUpdateDue = false;
    for (const index of this.terms.keys()) this.endIfOver(index);
    const topic = this.host.controller.image.topicNamed(this.kind.topic);
    if (topic) for (const index of topic.partitions.keys()) this.termOf(requirePartition(topic, index));
  }

  private endIfOver(index: number): void {
    const term = this.terms.get(index);
    if (!term || (this.isRunning && term.log.leader.isCurrent)) return;
    this.terms.delete(index);
    term.ended.abort();
    this.host.onActivity();
  }

  private termOf(partition: Partition): Term<State, Shard> | undefined {
    const { topic, index, state } = partition;
    this.endIfOver(index);
    if (this.isRunning && !this.terms.has(index) && state.leader === this.host.brokerId) {
      const leader = orRefusal(() => this.host.replicas.requireLeader(topic, index));
      if (!(leader instanceof Refusal)) this.beginTerm(partition, leader);
    }
    return this.terms.get(index);
  }

  private beginTerm(partition: Partition, leader: Leader): void {
    const { system, settings, onActivity } = this.host;
    const timeoutMs = (): number => settings.number('offsets.commit.timeout.ms');
    const term: Term<State, Shard> = {
      log: new StateLog(leader, this.kind.newState(), system, { timeoutMs, onAppend: onActivity }),
      ended: new AbortController(),
      shard: new Refusal(ErrorCode.COORDINATOR_LOAD_IN_PROGRESS, `${nameOf(partition)} is being loaded.`),
    };
    this.terms.set(partition.index, term);
    term.loading = this.load(term);
  }

  /** A short log is loaded before this returns, so that its first request is not turned away. */
  private async load(term: Term<State, Shard>): Promise<void> {
    const { system, onActivity } = this.host;
    const { log, ended } = term;
    for (;;) {
      const isWhole = orRefusal(() => log.loadSlice());
      if (isWhole instanceof Refusal) return this.retryLater(term, isWhole);
      if (ended.signal.aborted || !log.leader.isCurrent) return;
      if (isWhole) break;
      await system.clock.yield();
    }
    term.shard = this.kind.open(log, ended.signal);
    onActivity();
  }

  /** Serving part of the state would hand out old offsets, so nothing is served until all of it reads. */
  private retryLater(term: Term<State, Shard>, cause: Refusal): void {
    const { system, brokerId, report } = this.host;
    const text = `Broker ${brokerId} cannot load ${term.log.leader.replica.name}: ${messageOf(cause)}`;
    if (term.shard instanceof Refusal && term.shard.message !== text) {
      report({ kind: 'broker', severity: 'danger', brokers: [brokerId], text });
    }
    term.shard = new Refusal(ErrorCode.COORDINATOR_NOT_AVAILABLE, text);
    void delay(system.clock, RELOAD_DELAY_MS, term.ended.signal).then(() => this.load(term));
  }
}

function shardOf<Shard>({ log, shard }: Term<ReplayedState, Shard>): Shard {
  if (shard instanceof Refusal) throw shard;
  log.catchUp();
  return shard;
}
