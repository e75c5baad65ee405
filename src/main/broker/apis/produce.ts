import { setMaxListeners } from 'node:events';
import { isInternalTopic } from '../../../shared/topic-name.ts';
import { requirePartition } from '../../controller/metadata-image.ts';
import { internalTopicRefusal } from '../../coordinator/internal-topics.ts';
import { type BatchHeader, compressionOf, isTransactional } from '../../format/record-batch.ts';
import { readProducedBatch, RecordRefusal } from '../../log/validate-batch.ts';
import { ErrorCode, errorName } from '../../protocol/error-code.ts';
import {
  type PartitionProduceData,
  type PartitionProduceResponse,
  ProduceApi,
  type ProduceRequest,
} from '../../protocol/generated/produce.ts';
import { errorFields, Refusal } from '../../protocol/refusal.ts';
import { awaitReplication } from '../../replication/await-replication.ts';
import type { Leader } from '../../replication/leader.ts';
import { CloseConnection, defineApi, type RequestContext, type Services } from '../api.ts';
import { checkEnrolment } from '../enrolment.ts';
import { noteRefusal, refuseOvertaking } from '../refused-sequences.ts';

type Answer = Partial<PartitionProduceResponse>;
type Answers = { responses: { name: string; partitionResponses: Answer[] }[] };
type Write = PartitionProduceData & { topic: string } & Omit<ProduceRequest, 'topicData'>;

const ACKS_ALL = -1;

/** Kafka lets this one client id write to its internal topics. */
const ADMIN_CLIENT_ID = '__admin_client';
const FIRST_ZSTD_VERSION = 7;
/** Kafka reports the log's start with any other refusal by the log. */
const REFUSED_WITHOUT_LOG_START = new Set<ErrorCode>([
  ErrorCode.CORRUPT_MESSAGE,
  ErrorCode.KAFKA_STORAGE_ERROR,
  ErrorCode.MESSAGE_TOO_LARGE,
  ErrorCode.RECORD_LIST_TOO_LARGE,
]);

export const produce = defineApi(ProduceApi, {
  versions: { min: 3, max: 11 },
  // librdkafka before 2.11.1 does not compress unless it sees version 0, so Kafka 4 offers it too.
  advertised: { min: 0, max: 11 },
  handle(request, services, context) {
    const { acks, timeoutMs, transactionalId, topicData } = request;
    // Each partition's wait listens to it, and Node takes more than ten listeners for a leak.
    setMaxListeners(0, context.signal);
    const waits: Promise<unknown>[] = [];
    const write = (topic: string, data: PartitionProduceData, answer: Answer): void => {
      const refuse = (error: unknown): void => {
        Object.assign(answer, refusalFields(error));
        noteRefusal(context.client, `${topic}-${data.index}`, data.records);
      };
      try {
        if (acks < -1 || acks > 1) {
          throw new Refusal(ErrorCode.INVALID_REQUIRED_ACKS, `acks cannot be ${acks}.`);
        }
        const wait = append({ ...data, topic, acks, timeoutMs, transactionalId }, answer, services, context);
        if (!wait) return;
        const settled = wait.catch(refuse);
        // Until the last step has run, nothing else would handle a failure.
        settled.catch(() => {});
        waits.push(settled);
      } catch (error) {
        refuse(error);
      }
    };
    const steps: (() => void)[] = [];
    const responses = topicData.map(({ name, partitionData }) => ({
      name,
      partitionResponses: partitionData.map((data) => {
        const answer: Answer = { index: data.index };
        steps.push(() => write(name, data, answer));
        return answer;
      }),
    }));

    const reply = (): Answers | Promise<Answers> | null => {
      if (acks === 0) return closeIfRefused(request, { responses }, context);
      return waits.length === 0 ? { responses } : Promise.all(waits).then(() => ({ responses }));
    };
    return context.inSlices(steps)?.then(reply) ?? reply();
  },
});

/** With acks=0 there is no reply to carry a refusal. */
function closeIfRefused(request: ProduceRequest, answers: Answers, { refusals }: RequestContext): null {
  const failed = answers.responses
    .flatMap((topic) => topic.partitionResponses)
    .find(({ errorCode }) => errorCode);
  if (!failed?.errorCode) return null;
  refusals.review(request, answers);
  throw new CloseConnection(
    `a write with acks=0 failed with ${errorName(failed.errorCode)}, and its records are lost`,
    'Produce with acks=1 or acks=all, so that the client hears of a failure and can try again.',
  );
}

/** Fills in `answer`, and returns what has to finish before it may be sent. */
function append(
  { topic, index, records, acks, timeoutMs, transactionalId }: Write,
  answer: Answer,
  services: Services,
  { version, signal, client }: RequestContext,
): Promise<unknown> | null {
  const found = requirePartition(services.controller.requireTopic(topic), index).topic;
  if (isInternalTopic(topic) && client.id !== ADMIN_CLIENT_ID) throw internalTopicRefusal(topic);
  const leader = services.replicas.requireLeader(found, index);
  const batch = readProducedBatch(records);
  if (version < FIRST_ZSTD_VERSION && compressionOf(batch.header) === 'zstd') {
    throw new Refusal(
      ErrorCode.UNSUPPORTED_COMPRESSION_TYPE,
      `zstd needs Produce version ${FIRST_ZSTD_VERSION}.`,
    );
  }
  if (isTransactional(batch.header)) {
    checkTransaction(batch.header, { transactionalId, version }, leader, services);
  }
  answer.logStartOffset = leader.replica.log.logStartOffset;
  refuseOvertaking(client, leader.replica.name, batch.header, leader.replica.log.producers);
  const waitsForIsr = acks === ACKS_ALL;
  const { baseOffset, endOffset, logAppendTime } = leader.append(batch, { waitsForIsr });
  answer.baseOffset = baseOffset;
  answer.logAppendTimeMs = logAppendTime;
  services.onProduced(batch.header.recordCount);
  const flushed = leader.replica.flushIfDue();
  const replicated = waitsForIsr
    ? awaitReplication(leader, endOffset, { clock: services.clock, timeoutMs, signal })
    : null;
  return flushed && replicated ? Promise.all([flushed, replicated]) : (flushed ?? replicated);
}

function checkTransaction(
  { producerId, producerEpoch }: BatchHeader,
  { transactionalId, version }: { transactionalId: string | null; version: number },
  leader: Leader,
  services: Services,
): void {
  if (transactionalId === null) {
    const message = 'A transactional batch came in a request without a transactional id.';
    throw new Refusal(ErrorCode.TRANSACTIONAL_ID_AUTHORIZATION_FAILED, message);
  }
  const codes = { retry: ErrorCode.NOT_ENOUGH_REPLICAS, knowsAbortable: version >= 11 };
  checkEnrolment(services, leader, { transactionalId, producerId, producerEpoch }, codes);
}

function refusalFields(error: unknown): Answer {
  if (!(error instanceof Refusal)) throw error;
  return {
    ...errorFields(error),
    baseOffset: -1n,
    logAppendTimeMs: -1n,
    ...(REFUSED_WITHOUT_LOG_START.has(error.code) && { logStartOffset: -1n }),
    recordErrors:
      error instanceof RecordRefusal
        ? error.faults.map(({ index, message }) => ({ batchIndex: index, batchIndexErrorMessage: message }))
        : [],
  };
}
