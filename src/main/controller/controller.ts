import { randomUuid } from '../format/identity.ts';
import { storageRefusal } from '../log/storage-refusal.ts';
import { ErrorCode } from '../protocol/error-code.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { System } from '../system/system.ts';
import type { BrokerSettings } from './config/broker-settings.ts';
import { Configs } from './config/configs.ts';
import { type GroupConfig, toGroupConfig } from './config/group-config.ts';
import { folderNameProblem, type NamingRules } from './folder-names.ts';
import type { Report } from './happenings.ts';
import { Leadership } from './leadership.ts';
import {
  MetadataImage,
  type MetadataRecord,
  nameOf,
  NO_LEADER,
  partitionRecord,
  type PartitionState,
  type Topic,
} from './metadata-image.ts';
import { MetadataLog } from './metadata-log.ts';
import { type NewTopic, type PlanContext, planPartitions, planTopic } from './topic-plans.ts';
import { noTopic } from './topic-refusals.ts';

/** Ids are reserved on disk this many at a time, so that most producers wait for no sync. */
const PRODUCER_ID_BLOCK = 1000;

const SUBJECT = "The cluster's metadata";

export type MetadataListener = (records: readonly MetadataRecord[]) => void;

export interface ControllerOptions {
  directory: string;
  clusterId: string;
  settings: BrokerSettings;
  naming: NamingRules;
  report: Report;
}

/**
 * Decides every change to the cluster's metadata. A change is appended, applied and announced in one
 * synchronous step, so that all brokers agree at once; whoever asked for it then awaits `synced`.
 */
export class Controller {
  readonly image = new MetadataImage();
  readonly leadership: Leadership;
  readonly configs: Configs;
  /** Those of the cluster as a whole. A broker reads its own, from `configs`. */
  readonly settings: BrokerSettings;
  /** Set while partitions are being replaced, when the metadata and the folders may disagree. */
  isFrozen = false;
  /** The ids of the members that a restore or a reset has put out of their groups, and that have not joined again. */
  readonly dismissedMembers = new Set<string>();
  private readonly listeners = new Set<MetadataListener>();
  private readonly context: PlanContext;
  private nextProducerId: number;
  private lastSync: Promise<void> = Promise.resolve();
  private reservationSync: Promise<void> = Promise.resolve();

  static async open(system: System, options: ControllerOptions): Promise<Controller> {
    const log = await MetadataLog.open(system, options.directory, options.clusterId);
    try {
      return new Controller(system, log, options);
    } catch (error) {
      await log.abandon();
      throw error;
    }
  }

  private constructor(
    private readonly system: System,
    readonly metadata: MetadataLog,
    { settings: startup, naming, report }: ControllerOptions,
  ) {
    for (const record of metadata.replay()) this.image.apply(record);
    const { image } = this;
    this.configs = new Configs(image, startup, (record) => {
      this.commit([record]);
      if (this.mayAllowElection(record)) this.leadership.settle();
    });
    const settings = (this.settings = this.configs.settingsOf(null));
    this.leadership = new Leadership({ image, settings, report, commit: (records) => this.commit(records) });
    this.context = { image, settings, naming, isUp: (id) => this.leadership.isUp(id) };
    this.nextProducerId = this.image.producerIdsReservedBelow;
  }

  /** An offline partition may just have been allowed an unclean one. Settling looks at every partition. */
  private mayAllowElection(record: MetadataRecord): boolean {
    if (record.type !== 'topic') return record.type === 'config' && record.key.resource === 'broker';
    const partitions = this.image.topicWithId(record.key.id)?.partitions ?? [];
    return partitions.some(({ leader }) => leader === NO_LEADER);
  }

  onChange(listener: MetadataListener, signal: AbortSignal): void {
    this.listeners.add(listener);
    signal.addEventListener('abort', () => this.listeners.delete(listener), { once: true });
  }

  /** Resolves once every change so far is on the device. Rejects with a `Refusal`. */
  synced(): Promise<void> {
    return this.lastSync;
  }

  /** For a log that has failed. Every decision that was announced stands. */
  async recover(): Promise<void> {
    await this.metadata.reopen();
    this.sync();
    await this.lastSync;
  }

  addBroker(id: number): void {
    this.commit([{ type: 'broker', key: { id }, value: {} }]);
  }

  removeBroker(id: number): void {
    const held = [...this.image.partitions()].filter(({ state }) => state.replicas.includes(id));
    const refuse = (reason: string): Refusal =>
      new Refusal(ErrorCode.INVALID_REQUEST, `Broker ${id} cannot be removed: ${reason}.`);
    if (this.image.brokerIds.length === 1) throw refuse('it is the only one');
    if (held[0]) {
      const others = held.length > 1 ? ` and ${held.length - 1} more` : '';
      throw refuse(`it holds replicas, of ${nameOf(held[0])}${others}. Move them to other brokers first`);
    }
    this.commit([
      { type: 'config', key: { resource: 'broker', name: String(id) }, value: null },
      { type: 'broker', key: { id }, value: null },
    ]);
  }

  requireTopic(name: string): Topic {
    const topic = this.image.topicNamed(name);
    if (topic) return topic;
    throw noTopic(name);
  }

  requireTopicWithId(id: string): Topic {
    const topic = this.image.topicWithId(id);
    if (topic) return topic;
    throw new Refusal(ErrorCode.UNKNOWN_TOPIC_ID, `There is no topic with the id ${id}.`);
  }

  /** Refuses, changing nothing, if these topics could not all be created on these brokers. */
  checkTopics(requests: readonly NewTopic[], brokerIds: readonly number[]): void {
    if (requests.length === 0) return;
    const image = new MetadataImage();
    const imagine = (topic: Topic): void => topicRecords(topic).forEach((record) => image.apply(record));
    for (const id of brokerIds) image.apply({ type: 'broker', key: { id }, value: {} });
    for (const topic of this.image.topics()) imagine(topic);
    for (const request of requests) imagine(planTopic(request, request.name, { ...this.context, image }));
  }

  /** Why this disk could not hold a cluster with just these topics, as one from another system may have. */
  folderNameProblem(topics: Iterable<Pick<Topic, 'name'>>): string | null {
    return folderNameProblem(
      Array.from(topics, ({ name }) => name),
      this.context.naming,
    );
  }

  createTopic(request: NewTopic, { validateOnly = false } = {}): Topic {
    const topic = planTopic(request, randomUuid(this.system.random), this.context);
    if (validateOnly) return topic;
    const { name, partitions } = topic;
    this.commit(topicRecords(topic));
    this.system.log(
      'info',
      `Created topic ${name} with ${partitions.length} partition${partitions.length > 1 ? 's' : ''}.`,
    );
    return topic;
  }

  addPartitions(
    topic: Topic,
    total: number,
    options: { assignments?: readonly (readonly number[])[] | null; validateOnly?: boolean } = {},
  ): PartitionState[] {
    const added = planPartitions(topic, total, options.assignments ?? null, this.context);
    if (options.validateOnly) return added;
    const first = topic.partitions.length;
    this.commit(added.map((state, index) => partitionRecord(topic.id, first + index, state)));
    return added;
  }

  groupConfig(groupId: string): GroupConfig {
    return toGroupConfig(this.image.configs.group.get(groupId) ?? {}, this.settings);
  }

  deleteTopic({ id, name, partitions }: Topic): void {
    if (!this.context.settings.flag('delete.topic.enable')) {
      throw new Refusal(
        ErrorCode.TOPIC_DELETION_DISABLED,
        'Topics cannot be deleted: delete.topic.enable is false.',
      );
    }
    this.commit([
      ...partitions.map((_, index) => partitionRecord(id, index, null)),
      { type: 'topic', key: { id }, value: null },
    ]);
    this.system.log('info', `Deleted topic ${name}.`);
  }

  /** Unique across restarts once `producerIdsSynced` has resolved. */
  allocateProducerId(): bigint {
    if (this.nextProducerId === this.image.producerIdsReservedBelow) {
      const reservedBelow = this.nextProducerId + PRODUCER_ID_BLOCK;
      this.commit([{ type: 'producerIds', key: {}, value: { reservedBelow } }]);
      this.reservationSync = this.lastSync;
    }
    return BigInt(this.nextProducerId++);
  }

  /** Unlike `synced`, it keeps no producer waiting for other changes, such as a failover's. */
  producerIdsSynced(): Promise<void> {
    return this.reservationSync.catch(() => this.synced());
  }

  /** The one change that goes through while frozen: what the new folders hold. */
  replaceContents(records: readonly MetadataRecord[]): void {
    this.write(records);
    // Ids in a snapshot from elsewhere may lie past the block in use.
    this.nextProducerId = this.image.producerIdsReservedBelow;
  }

  close(): Promise<void> {
    return this.metadata.close();
  }

  abandon(): Promise<void> {
    return this.metadata.abandon();
  }

  private commit(records: readonly MetadataRecord[]): void {
    if (this.isFrozen && records.length > 0) {
      throw new Refusal(ErrorCode.NOT_CONTROLLER, 'A restore, a reset or a load has yet to finish.');
    }
    this.write(records);
  }

  private write(records: readonly MetadataRecord[]): void {
    if (records.length === 0) return;
    try {
      this.metadata.append(records);
    } catch (error) {
      throw storageRefusal(error, SUBJECT);
    }
    for (const record of records) this.image.apply(record);
    this.sync();
    for (const listener of this.listeners) listener(records);
  }

  private sync(): void {
    this.lastSync = this.metadata.flush().catch((error: unknown) => {
      throw storageRefusal(error, SUBJECT);
    });
    // Not every change has someone waiting on it.
    this.lastSync.catch(() => {});
  }
}

function topicRecords({ id, name, configs, partitions }: Topic): MetadataRecord[] {
  return [
    { type: 'topic', key: { id }, value: { name, configs } },
    ...partitions.map((state, index) => partitionRecord(id, index, state)),
  ];
}
