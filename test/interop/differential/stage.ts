import { vi } from 'vitest';
import type { ApiCodec, Draft } from '../../../src/main/protocol/api-codec.ts';
import { ErrorCode, errorName } from '../../../src/main/protocol/error-code.ts';
import type { ApiVersion } from '../../../src/main/protocol/generated/api-versions.ts';
import { CreateTopicsApi } from '../../../src/main/protocol/generated/create-topics.ts';
import { FetchApi } from '../../../src/main/protocol/generated/fetch.ts';
import { ListOffsetsApi } from '../../../src/main/protocol/generated/list-offsets.ts';
import { ProduceApi } from '../../../src/main/protocol/generated/produce.ts';
import { WireClient } from '../../support/wire-client.ts';

/** An id that no topic has. */
export const UNKNOWN_TOPIC_ID = 'q1Sh-9_ISia_zwGINzRvyQ';
export const TIMEOUT_MS = 30_000;

export type End = 'oldest' | 'newest';

type Versioned = Pick<ApiCodec<object, object>, 'key' | 'versions'>;

export interface Broker {
  port: number;
  offered: readonly ApiVersion[];
}

/** Plays on one broker. What it calls and notes is compared with the other, or else what it returns. */
export type Scenario<Request = object, Response = object> = (
  stage: Stage<Request, Response>,
) => Promise<unknown>;

export interface Script<Request = object, Response = object> {
  api: ApiCodec<Request, Response>;
  scenarios: Record<string, Scenario<Request, Response>>;
}

export function script<Request, Response>(
  api: ApiCodec<Request, Response>,
  scenarios: Script<Request, Response>['scenarios'],
): Script {
  return { api, scenarios } as unknown as Script;
}

/** One scenario's view of one broker: the API and version under test, and the means to set the scene. */
export class Stage<Request = object, Response = object> {
  /** The story so far, in the order in which it was asked for. */
  readonly steps: { title: string; outcome: unknown }[] = [];
  /** By an id that the broker made up, the name to compare in its place. */
  readonly aliases = new Map<string, string>();
  readonly #floors = new Map<number, number>();
  readonly #connections: WireClient[];

  static async open<Request, Response>(
    broker: Broker,
    api: ApiCodec<Request, Response>,
    end: End,
    topic: string,
  ) {
    return new Stage(await WireClient.connect(broker.port), broker, api, end, topic);
  }

  private constructor(
    readonly client: WireClient,
    readonly broker: Broker,
    readonly api: ApiCodec<Request, Response>,
    readonly end: End,
    /** A name that no other scenario uses, the same on both brokers. Its group and transactional id too. */
    readonly topic: string,
  ) {
    this.#connections = [client];
  }

  get version(): number {
    return this.versionOf(this.api);
  }

  versionOf({ key, versions }: Versioned, end = this.end): number {
    const { minVersion, maxVersion } = this.broker.offered.find(({ apiKey }) => apiKey === key)!;
    // Both advertise Produce from version 0, for librdkafka's sake, and serve it from 3.
    return end === 'oldest' ? Math.max(minVersion, versions.min, this.#floors.get(key) ?? 0) : maxVersion;
  }

  /** For a story about a field that the oldest version lacks. */
  needs({ key }: Versioned, version: number): void {
    this.#floors.set(key, Math.max(version, this.#floors.get(key) ?? 0));
  }

  ask(request: Draft<Request>): Promise<Response> {
    return this.client.request(this.api, this.version, request);
  }

  /** A step of the story, at the same end of that API's versions. `view` picks what is compared. */
  call<Asked, Reply>(
    api: ApiCodec<Asked, Reply>,
    request: NoInfer<Draft<Asked>>,
    { client = this.client, view }: { client?: WireClient; view?: (reply: Reply) => unknown } = {},
  ): Promise<Reply> {
    const reply = client.request(api, this.versionOf(api), request);
    const outcome = reply.then(view);
    // It is awaited when the story ends, unless the story fails first.
    outcome.catch(() => {});
    this.note(api.name, outcome);
    return reply;
  }

  /** A request that is no part of the story, at the newest version. */
  peek<Asked, Reply>(api: ApiCodec<Asked, Reply>, request: NoInfer<Draft<Asked>>): Promise<Reply> {
    return this.client.request(api, this.versionOf(api, 'newest'), request);
  }

  note(title: string, outcome: unknown): void {
    this.steps.push({ title, outcome });
  }

  /** A request that is held blocks its connection. */
  async connect(): Promise<WireClient> {
    const client = await WireClient.connect(this.broker.port);
    this.#connections.push(client);
    return client;
  }

  close(): void {
    for (const client of this.#connections) client.close();
  }

  /** Creates `topic` and returns its id. */
  async createTopic(partitionCount = 1, settings: Record<string, string> = {}): Promise<string> {
    // The batches carry old timestamps, which Kafka's retention would act on.
    const configs = Object.entries({ 'retention.ms': '-1', ...settings }).map(([name, value]) => ({
      name,
      value,
    }));
    const { topics } = await this.client.request(CreateTopicsApi, 7, {
      topics: [{ name: this.topic, numPartitions: partitionCount, replicationFactor: 1, configs }],
      timeoutMs: TIMEOUT_MS,
    });
    requireSuccess(topics[0]!);
    await this.untilLed(partitionCount);
    return topics[0]!.topicId;
  }

  /** Kafka answers a change of metadata before its broker has acted on it. */
  async untilLed(partitionCount: number): Promise<void> {
    await this.until(async () => (await this.listEnds(partitionCount)).forEach(requireSuccess));
  }

  until<Result>(check: () => Promise<Result>): Promise<Result> {
    return vi.waitFor(check, { timeout: TIMEOUT_MS, interval: 5 });
  }

  async listEnds(partitionCount = 1) {
    const partitions = Array.from({ length: partitionCount }, (_, index) => ({
      partitionIndex: index,
      timestamp: -1n,
    }));
    const request = { replicaId: -1, topics: [{ name: this.topic, partitions }] };
    return (await this.client.request(ListOffsetsApi, 7, request)).topics[0]!.partitions;
  }

  async append(batches: readonly Buffer[], partition = 0): Promise<void> {
    for (const records of batches) {
      const topicData = [{ name: this.topic, partitionData: [{ index: partition, records }] }];
      const reply = await this.client.request(ProduceApi, 9, { acks: -1, timeoutMs: TIMEOUT_MS, topicData });
      requireSuccess(reply.responses[0]!.partitionResponses[0]!);
    }
  }

  /** All that partition 0 holds. */
  async stored(): Promise<Buffer> {
    const topics = [{ topic: this.topic, partitions: [{ partitionMaxBytes: 1 << 24 }] }];
    const partition = (await this.client.request(FetchApi, 12, { topics })).responses[0]!.partitions[0]!;
    requireSuccess(partition);
    return partition.records!;
  }
}

export function requireSuccess({ errorCode }: { errorCode: number }) {
  if (errorCode !== ErrorCode.NONE) throw new Error(`Setting the scene failed with ${errorName(errorCode)}`);
}
