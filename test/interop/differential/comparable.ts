import { errorName } from '../../../src/main/protocol/error-code.ts';
import { ZERO_UUID } from '../../../src/main/protocol/uuid.ts';

const setOr = (unset: unknown) => (value: unknown) => (value === unset ? 'unset' : 'set');

/** Fields whose values two correct brokers need not share. */
const BLURRED: Record<string, (value: never) => unknown> = {
  errorCode: errorName,
  partitionErrorCode: errorName,
  errorMessage: () => undefined,
  batchIndexErrorMessage: () => undefined,
  clusterId: setOr(null),
  topicId: setOr(ZERO_UUID),
  producerId: setOr(-1n),
  previousProducerId: setOr(-1n),
  logAppendTimeMs: setOr(-1n),
  lastTimestamp: setOr(-1n),
  transactionStartTimeMs: setOr(-1n),
  transactionStartTimestampMs: setOr(-1n),
  transactionLastUpdateTimestampMs: setOr(-1n),
  commitTimestamp: setOr(-1n),
  expireTimestamp: setOr(-1n),
  currentStateTimestamp: setOr(-1n),
  assignmentTimestamp: setOr(0n),
  metadataHash: setOr(0n),
  logDir: setOr(''),
  totalBytes: setOr(-1n),
  usableBytes: setOr(-1n),
  port: (port: number) => (port > 0 ? 'set' : port),
};

/** Kafka lists these in the order of its hash tables, and clients match them by name or number. */
const UNORDERED = new Set([
  'activeProducers',
  'assignedPartitions',
  'configs',
  'groups',
  'members',
  'partitionIds',
  'partitionResponses',
  'partitions',
  'responses',
  'results',
  'resultsByPartition',
  'resultsByTopicV3AndBelow',
  'subscribedTopicNames',
  'topicPartitions',
  'topics',
  'transactionPartitions',
  'transactionStates',
  'unknownStateFilters',
]);
const IDENTIFIERS = [
  'name',
  'topic',
  'topicName',
  'resourceName',
  'groupId',
  'memberId',
  'transactionalId',
  'index',
  'partitionIndex',
  'partition',
  'lastSequence',
  'errorCode',
];

function identity(element: unknown) {
  if (typeof element === 'string' || typeof element === 'number') return String(element);
  return IDENTIFIERS.map((name) => String((element as Record<string, unknown>)[name])).join();
}

/** Keeps a reply's error codes, figures and record bytes, and drops its messages and ids. */
export function comparable(value: unknown, aliases: ReadonlyMap<string, string>, name = ''): unknown {
  const blur = BLURRED[name];
  if (blur) return blur(value as never);
  if (typeof value === 'string') return aliases.get(value) ?? value;
  if (Buffer.isBuffer(value)) return value.toString('hex');
  if (Array.isArray(value)) {
    const elements = value.map((element) => comparable(element, aliases));
    return UNORDERED.has(name)
      ? elements.toSorted((a, b) => identity(a).localeCompare(identity(b)))
      : elements;
  }
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [key, comparable(field, aliases, key)]),
  );
}
