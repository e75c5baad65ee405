/** Fetch sessions are declined, which is legal: every reply lists exactly the partitions asked for. */
import type { EpochEnd } from '../../log/leader-epochs.ts';
import { findSlice, type LogSlice, readSlice } from '../../log/log-slice.ts';
import type { Draft } from '../../protocol/api-codec.ts';
import { ErrorCode } from '../../protocol/error-code.ts';
import {
  FetchApi,
  type FetchPartition,
  type FetchRequest,
  type FetchResponse,
  type FetchTopic,
  type PartitionData,
} from '../../protocol/generated/fetch.ts';
import { orRefusal, Refusal } from '../../protocol/refusal.ts';
import type { Replica } from '../../replication/replica.ts';
import { waitOnReplicas } from '../../replication/wait-on-replicas.ts';
import { defineApi, type RequestContext, type Services } from '../api.ts';

const FIRST_TOPIC_ID_VERSION = 13;
const READ_COMMITTED = 1;
/** Never null: librdkafka fails the whole reply on that. */
const NO_RECORDS = Buffer.alloc(0);

interface Read {
  replica: Replica;
  slice: LogSlice | null;
  /** Set when the fetcher's last epoch shows that it holds records which this log does not. */
  diverging: EpochEnd | null;
}

/** What a reply would hold now. Making a plan reads no records, so a waiting fetch can afford one at each append. */
interface Plan {
  topics: { topic: FetchTopic; partitions: { index: number; read: Read | Refusal }[] }[];
  replicas: Replica[];
  isReady: boolean;
}

export const fetch = defineApi(FetchApi, {
  versions: { min: 4, max: 17 },
  handle(request, services, context) {
    if (request.sessionEpoch > 0) return { errorCode: ErrorCode.FETCH_SESSION_ID_NOT_FOUND };
    const plan = (): Plan => makePlan(request, services, context);
    const first = plan();
    if (first.isReady || request.maxWaitMs <= 0) return respond(first, request, services, context);
    const wait = { clock: services.clock, timeoutMs: request.maxWaitMs, signal: context.signal };
    return waitOnReplicas(first.replicas, () => plan().isReady, wait).then(() =>
      context.signal.aborted ? null : respond(plan(), request, services, context),
    );
  },
});

function makePlan(request: FetchRequest, services: Services, { version }: RequestContext): Plan {
  const { controller, replicas, settings } = services;
  const maxBytes = Math.min(request.maxBytes, settings.number('fetch.max.bytes'));
  const plan: Plan = { topics: [], replicas: [], isReady: false };
  let bytes = 0;

  const locate = (asked: FetchTopic, partition: FetchPartition): Read => {
    const topic =
      version >= FIRST_TOPIC_ID_VERSION
        ? controller.requireTopicWithId(asked.topicId)
        : controller.requireTopic(asked.topic);
    // In a fetch, Kafka takes any negative epoch to mean none.
    const leaderEpoch = Math.max(partition.currentLeaderEpoch, -1);
    const leader = replicas.requireLeader(topic, partition.partition, leaderEpoch);
    const { replica } = leader;
    const { fetchOffset: offset, lastFetchedEpoch: lastEpoch } = partition;
    if (lastEpoch > leader.epoch) {
      throw new Refusal(ErrorCode.OFFSET_OUT_OF_RANGE, `Epoch ${lastEpoch} is yet to come.`);
    }
    const diverging = leader.divergence({ offset, lastEpoch });
    if (diverging) return { replica, slice: null, diverging };
    const slice = sliceFor(replica, offset, {
      maxBytes: Math.min(partition.partitionMaxBytes, maxBytes - bytes),
      atLeastOneBatch: bytes === 0,
    });
    bytes += slice?.length ?? 0;
    plan.replicas.push(replica);
    return { replica, slice, diverging };
  };

  for (const topic of request.topics) {
    const partitions = topic.partitions.map((partition) => {
      const read = orRefusal(() => locate(topic, partition));
      if (read instanceof Refusal || read.diverging || read.slice?.isPartial) plan.isReady = true;
      return { index: partition.partition, read };
    });
    if (partitions.length > 0) plan.topics.push({ topic, partitions });
  }
  plan.isReady ||= bytes >= Math.min(request.minBytes, maxBytes) || plan.replicas.length === 0;
  return plan;
}

function sliceFor(
  replica: Replica,
  from: bigint,
  size: { maxBytes: number; atLeastOneBatch: boolean },
): LogSlice | null {
  const { highWatermark } = replica;
  const { logStartOffset, logEndOffset } = replica.log;
  if (from < logStartOffset || from > logEndOffset) {
    throw new Refusal(
      ErrorCode.OFFSET_OUT_OF_RANGE,
      `${replica.name} runs from offset ${logStartOffset} to ${logEndOffset}, so ${from} cannot be fetched.`,
    );
  }
  if (from >= highWatermark) return null;
  const until = highWatermark < logEndOffset ? highWatermark : null;
  return replica.useLog(({ segments }) => findSlice(segments, { from, until, ...size }));
}

function respond(
  plan: Plan,
  request: FetchRequest,
  services: Services,
  context: RequestContext,
): Draft<FetchResponse> {
  const answer = (partitionIndex: number, read: Read | Refusal): Draft<PartitionData> => {
    const data =
      read instanceof Refusal ? read : orRefusal(() => readPartition(read, request.isolationLevel));
    if (!(data instanceof Refusal)) return { partitionIndex, ...data };
    const isStorageFault =
      data.code === ErrorCode.CORRUPT_MESSAGE || data.code === ErrorCode.KAFKA_STORAGE_ERROR;
    if (isStorageFault) services.onRefused(data, context.clientId);
    return {
      partitionIndex,
      errorCode: data.code,
      highWatermark: -1n,
      abortedTransactions: null,
      records: NO_RECORDS,
    };
  };
  return {
    responses: plan.topics.map(({ topic: { topic, topicId }, partitions }) => ({
      topic,
      topicId,
      partitions: partitions.map(({ index, read }) => answer(index, read)),
    })),
  };
}

function readPartition({ replica, slice, diverging }: Read, isolationLevel: number): Draft<PartitionData> {
  return {
    ...(diverging && { divergingEpoch: diverging }),
    highWatermark: replica.highWatermark,
    lastStableOffset: replica.highWatermark,
    logStartOffset: replica.log.logStartOffset,
    abortedTransactions: isolationLevel === READ_COMMITTED && !diverging ? [] : null,
    records: slice ? replica.useLog(() => readSlice(slice)) : NO_RECORDS,
  };
}
