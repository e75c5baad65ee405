/** For each error, what it means where the handler gave no sentence of its own, and what to change. */
import type { ErrorCode } from '../../protocol/error-code.ts';

type Explanation = readonly [reason: string, advice: string];

export const USE_PLAINTEXT =
  'Set security.protocol=PLAINTEXT in the client (spring.kafka.security.protocol in Spring). ' +
  'In kafkajs, and in others without that setting, leave out the TLS and SASL options.';

const START_BROKERS = 'Start or rejoin the brokers that are down or cut off.';
const MORE_IN_SYNC = `${START_BROKERS} Or lower the topic's min.insync.replicas, or produce with acks=1.`;
const KEEP_UP =
  'The consumer joins again by itself. If it recurs, poll more often, or raise max.poll.interval.ms or the session timeout.';
const ONE_PRODUCER =
  'Give each running producer its own transactional.id, and end each transaction within transaction.timeout.ms. This one has to be closed and made anew.';
const ONE_INSTANCE = 'Give each running consumer its own group.instance.id.';
const FIX_REQUEST = 'Correct what the client asks for. Sending the same again will not help.';

// prettier-ignore
const EXPLANATIONS: Partial<Record<keyof typeof ErrorCode, Explanation>> = {
  COORDINATOR_NOT_AVAILABLE: ['No broker can coordinate it now: its partition of the internal topic has no leader, or too few replicas in sync.', START_BROKERS],
  CORRUPT_MESSAGE: ['A batch does not match its checksum.', "On a write, the client built a bad batch. On a read, look at the partition's files, and move its leadership to a sound replica."],
  ELIGIBLE_LEADERS_NOT_AVAILABLE: ['No replica that could lead is up.', START_BROKERS],
  FENCED_INSTANCE_ID: ['Another consumer has joined with the same group.instance.id.', ONE_INSTANCE],
  FENCED_MEMBER_EPOCH: ["The member's epoch is out of date, so it has lost its partitions.", KEEP_UP],
  GROUP_ID_NOT_FOUND: ['There is no such group, or it uses the other group protocol.', "Check the group's id, and that its members agree on group.protocol."],
  GROUP_MAX_SIZE_REACHED: ['The group is full.', 'Run fewer members, or start the cluster with a larger group.max.size or group.consumer.max.size.'],
  GROUP_SUBSCRIBED_TO_TOPIC: ['A member of the group still reads this topic.', 'Stop those consumers first.'],
  ILLEGAL_GENERATION: ['The group has rebalanced since this member last joined.', KEEP_UP],
  ILLEGAL_SASL_STATE: ['The client began SASL authentication, and this cluster is plaintext.', USE_PLAINTEXT],
  INCONSISTENT_GROUP_PROTOCOL: ["The member has no assignor or protocol in common with the group's other members.", 'Give all members a common partition.assignment.strategy, or use another group.id. Different client libraries often have none in common.'],
  INVALID_COMMIT_OFFSET_SIZE: ['The commit is too large.', 'Commit fewer partitions at a time, or shorter notes with them.'],
  INVALID_CONFIG: ['A setting is unknown, or its value is not allowed.', 'Correct the name or the value. The Config tab lists every setting and what it takes.'],
  INVALID_GROUP_ID: ['The group id is empty or not allowed.', 'Set group.id.'],
  INVALID_PARTITIONS: ['That number of partitions is not possible.', 'Ask for at least one, and for more than an existing topic has.'],
  INVALID_PRODUCER_EPOCH: ["A newer producer has taken this one's place, or its transaction timed out.", ONE_PRODUCER],
  INVALID_PRODUCER_ID_MAPPING: ['The transactional id has expired, or belongs to another producer id.', 'Close the producer and make a new one.'],
  INVALID_RECORD: ['A record is not valid for this topic.', 'Correct the record. On a compacted topic, each one needs a key.'],
  INVALID_REGULAR_EXPRESSION: ['The subscription is not a valid regular expression.', 'Write it in RE2 syntax, which has no lookaround and no backreferences.'],
  INVALID_REPLICA_ASSIGNMENT: ['The replicas cannot be placed as asked.', 'Name brokers that exist, each once for a partition.'],
  INVALID_REPLICATION_FACTOR: ['There are fewer brokers than replicas.', 'Ask for fewer replicas, or add brokers.'],
  INVALID_REQUEST: ['The request contradicts itself, or has a value that Kafka does not allow.', FIX_REQUEST],
  INVALID_REQUIRED_ACKS: ['acks is not 0, 1 or all.', 'Set acks to 0, 1 or all.'],
  INVALID_SESSION_TIMEOUT: ['The session timeout is outside what the broker allows.', "Set the consumer's session.timeout.ms between the broker's group.min.session.timeout.ms and group.max.session.timeout.ms."],
  INVALID_TIMESTAMP: ["A record's timestamp is too far from the broker's clock.", "Send timestamps in milliseconds, or raise the topic's message.timestamp.before.max.ms or message.timestamp.after.max.ms."],
  INVALID_TOPIC_EXCEPTION: ["The topic's name is not allowed.", 'Use up to 249 letters, digits, dots, underscores and hyphens, and write to no internal topic.'],
  INVALID_TRANSACTION_TIMEOUT: ['The transaction timeout is longer than the broker allows.', "Lower the producer's transaction.timeout.ms to the broker's transaction.max.timeout.ms."],
  INVALID_TXN_STATE: ['The transaction is not in a state that allows this.', 'Begin a transaction before sending, and end each one once. After a timeout, abort and begin anew.'],
  KAFKA_STORAGE_ERROR: ['The broker could not use its files.', 'Free some disk space or mend the folder. The broker then recovers by itself.'],
  LEADER_NOT_AVAILABLE: ['The partition has no leader: no replica that is in sync is up.', `${START_BROKERS} Or force an election, which may lose records.`],
  MESSAGE_TOO_LARGE: ['The batch is larger than the topic allows.', "Raise the topic's max.message.bytes, or send smaller or compressed records."],
  MISMATCHED_ENDPOINT_TYPE: ['The client asked for a controller, and this is a broker.', 'Use bootstrap.servers, not bootstrap.controllers.'],
  NO_REASSIGNMENT_IN_PROGRESS: ['The partition is not being moved.', 'There is nothing to cancel.'],
  NON_EMPTY_GROUP: ['The group still has members.', 'Stop its consumers first.'],
  NOT_ENOUGH_REPLICAS: ['Too few replicas are in sync.', MORE_IN_SYNC],
  NOT_ENOUGH_REPLICAS_AFTER_APPEND: ['The records were written, but too few replicas are in sync.', MORE_IN_SYNC],
  OFFSET_METADATA_TOO_LARGE: ['The note that came with the offset is too long.', "Keep it within the broker's offset.metadata.max.bytes."],
  OFFSET_OUT_OF_RANGE: ['The partition has no such offset.', "A consumer goes on from where auto.offset.reset says. If that is none, seek, or reset the group's offsets."],
  OUT_OF_ORDER_SEQUENCE_NUMBER: ['An earlier batch of this producer is missing.', 'Look for an earlier refusal of this client. Most producers send the batches again by themselves.'],
  POLICY_VIOLATION: ['A limit or a policy forbids it.', 'Stay within what the reason names.'],
  PREFERRED_LEADER_NOT_AVAILABLE: ['The preferred leader is down or not in sync.', START_BROKERS],
  PRODUCER_FENCED: ['A newer producer has the same transactional.id, or the transaction timed out.', ONE_PRODUCER],
  RECORD_LIST_TOO_LARGE: ['The batch is larger than a segment.', "Raise the topic's segment.bytes, or lower the producer's batch.size."],
  REQUEST_TIMED_OUT: ['The in-sync replicas did not copy the write in time.', "Rejoin a broker that is cut off or remove its added latency, or raise the client's request.timeout.ms."],
  TOPIC_ALREADY_EXISTS: ['The topic exists already.', 'Nothing, if the client only makes sure that it exists. The existing topic keeps its partitions and settings.'],
  TOPIC_DELETION_DISABLED: ['Topics cannot be deleted.', 'Start the cluster with delete.topic.enable=true.'],
  TRANSACTION_ABORTABLE: ['The transaction cannot go on.', 'Abort it and begin another.'],
  TRANSACTION_COORDINATOR_FENCED: ['The marker comes from an earlier coordinator.', 'Describe the producer again, and abort with the coordinator epoch that it has now.'],
  TRANSACTIONAL_ID_AUTHORIZATION_FAILED: ['A transactional batch came without a transactional id.', "Set the producer's transactional.id."],
  TRANSACTIONAL_ID_NOT_FOUND: ['No producer has used this transactional id, or it has expired.', 'Check the id.'],
  UNKNOWN_MEMBER_ID: ['The group does not count this client as a member: it was silent for too long, or it commits to an active group from outside.', `${KEEP_UP} To reset offsets, stop the group's consumers first.`],
  UNKNOWN_TOPIC_ID: ['No topic has this id: it was deleted, and perhaps created again.', 'Most clients find the new topic by themselves. Restart one that does not.'],
  UNKNOWN_TOPIC_OR_PARTITION: ['There is no such topic or partition.', 'Check the name and the partition, or create the topic. A client creates one by asking only if both it (allow.auto.create.topics) and the broker (auto.create.topics.enable) allow that.'],
  UNRELEASED_INSTANCE_ID: ['Another member still holds this group.instance.id.', ONE_INSTANCE],
  UNSUPPORTED_ASSIGNOR: ['The broker has no such assignor.', 'Set group.remote.assignor to uniform or range.'],
  UNSUPPORTED_COMPRESSION_TYPE: ["The client's protocol version is too old for this codec.", 'Upgrade the client, or choose another compression.type.'],
  UNSUPPORTED_VERSION: ['This version of the request cannot ask for that.', 'Upgrade the client, or raise the Kafka version that it is set to.'],
};

/** An instruction that ends a message. It cannot lie inside a name, which would be followed by a quote. */
const OWN_ADVICE = /\. ((?:Change|Give|Reuse|Set|Start|Stop) [^"]*)$/;

/** A handler knows the case better than the table does, so its reason and its advice come first. */
export function explain(errorName: string, message: string | null): Explanation {
  const [reason, advice] = EXPLANATIONS[errorName as keyof typeof ErrorCode] ?? [
    `The broker answered ${errorName}.`,
    FIX_REQUEST,
  ];
  const own = OWN_ADVICE.exec(message ?? '');
  return own?.[1] ? [own.input.slice(0, own.index + 1), own[1]] : [message ?? reason, advice];
}
