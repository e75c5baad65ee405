import { vi } from 'vitest';
import type { ApiCodec, Draft } from '../../../src/main/protocol/api-codec.ts';
import { ErrorCode, errorName } from '../../../src/main/protocol/error-code.ts';
import { CreateTopicsApi } from '../../../src/main/protocol/generated/create-topics.ts';
import { FetchApi } from '../../../src/main/protocol/generated/fetch.ts';
import { ListOffsetsApi } from '../../../src/main/protocol/generated/list-offsets.ts';
import { ProduceApi } from '../../../src/main/protocol/generated/produce.ts';
import type { WireClient } from '../../support/wire-client.ts';

/** An id that no topic has. */
export const UNKNOWN_TOPIC_ID = 'q1Sh-9_ISia_zwGINzRvyQ';
export const TIMEOUT_MS = 30_000;

/** Plays on one broker, and returns what is to be compared with the other. */
export type Scenario<Request, Response> = (stage: Stage<Request, Response>) => Promise<unknown>;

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
export class Stage<Request, Response> {
  constructor(
    readonly client: WireClient,
    readonly api: ApiCodec<Request, Response>,
    readonly version: number,
    /** A name that no other scenario uses, the same on both brokers. */
    readonly topic: string,
  ) {}

  ask(request: Draft<Request>): Promise<Response> {
    return this.client.request(this.api, this.version, request);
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

  async until(check: () => Promise<void>): Promise<void> {
    await vi.waitFor(check, { timeout: TIMEOUT_MS, interval: 5 });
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

function requireSuccess({ errorCode }: { errorCode: number }) {
  if (errorCode !== ErrorCode.NONE) throw new Error(`Setting the scene failed with ${errorName(errorCode)}`);
}
