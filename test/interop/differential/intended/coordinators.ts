import type { IntendedDifference } from './row.ts';

export const IN_COORDINATORS: IntendedDifference[] = [
  {
    reason: "A share group's key gets INVALID_REQUEST, so that its client stops. There are no share groups.",
    api: 'FindCoordinator',
    scenarios: ['a key of a share group'],
    newest: ['errorCode: "COORDINATOR_NOT_AVAILABLE" -> "INVALID_REQUEST"'],
  },
  {
    reason:
      'An internal topic cannot be given more partitions, which would move groups away from their records.',
    api: 'CreatePartitions',
    scenarios: ['more partitions for an internal topic'],
    always: ['errorCode: "NONE" -> "INVALID_TOPIC_EXCEPTION"'],
  },
  {
    reason: 'A client that leaves with the id it was given, before it has joined, causes no rebalance.',
    api: 'LeaveGroup',
    scenarios: ['a member that has only been given its id'],
    always: ['errorCode: "REBALANCE_IN_PROGRESS" -> "NONE"'],
  },
  {
    reason: 'A member epoch without a member id gets UNKNOWN_MEMBER_ID, not UNKNOWN_SERVER_ERROR.',
    api: 'OffsetFetch',
    scenarios: ['an epoch without a member id'],
    newest: ['errorCode: "UNKNOWN_SERVER_ERROR" -> "UNKNOWN_MEMBER_ID"'],
  },
  {
    reason:
      'A member that missed a reply is sent its assignment again, even if it does not repeat every field.',
    api: 'ConsumerGroupHeartbeat',
    scenarios: ['a lost reply, and a retry without every field'],
    always: ['assignment: null -> present'],
  },
  {
    reason:
      'A static member may join again under its own member id. Kafka ends it with UNRELEASED_INSTANCE_ID.',
    api: 'ConsumerGroupHeartbeat',
    scenarios: ['epoch 0 from a static member that has not left'],
    always: [
      'assignment: null -> present',
      'errorCode: "UNRELEASED_INSTANCE_ID" -> "NONE"',
      'heartbeatIntervalMs: 0 -> 5000',
      'memberEpoch: 0 -> 2',
      'memberId: null -> "!a"',
    ],
  },
  {
    reason:
      'A group that goes back to the classic protocol is stored without a leader, so that it rebalances after a failover too.',
    api: 'ConsumerGroupHeartbeat',
    scenarios: ['a downgrade when the last KIP-848 member leaves'],
    always: ['leader: "old" -> null'],
  },
  {
    reason:
      'In a move to KIP-848, a partition that a cooperative member has yet to give up stays with it. Kafka hands it on.',
    api: 'ConsumerGroupHeartbeat',
    scenarios: ['an upgrade while a member has yet to give up a partition'],
    always: ['topicPartitions: 1 elements -> 0 elements'],
  },
  {
    reason:
      'When a rebalance starts over before its sync, members keep their last assignment. Kafka describes none.',
    api: 'SyncGroup',
    scenarios: ['a rebalance that begins before the last has ended'],
    always: ['isAssigned: false -> true'],
  },
  {
    reason: "A pattern's partitions come in the first reply. Kafka matches it in the background.",
    api: 'ConsumerGroupHeartbeat',
    scenarios: ['the first reply to a pattern'],
    always: ['topicPartitions: 0 elements -> 1 elements'],
  },
  {
    reason: 'The request waits up to a second for markers. Kafka answers CONCURRENT_TRANSACTIONS at once.',
    api: 'InitProducerId',
    scenarios: ['the first answer to a successor'],
    always: [
      'errorCode: "CONCURRENT_TRANSACTIONS" -> "NONE"',
      'producerEpoch: -1 -> 3',
      'producerId: "unset" -> "set"',
    ],
  },
  {
    reason: "A fenced producer's request leaves its successor's transaction alone. Kafka aborts that.",
    api: 'InitProducerId',
    scenarios: ["a fenced producer during its successor's transaction"],
    oldest: ['errorCode: "INVALID_PRODUCER_EPOCH" -> "NONE"'],
    newest: ['errorCode: "PRODUCER_FENCED" -> "NONE"'],
  },
  {
    reason:
      "Records in __transaction_state have version 0, without the second transaction protocol's fields.",
    api: 'EndTxn',
    scenarios: ['the records of a commit, an abort and a fencing'],
    always: ['clientTransactionVersion: 2 -> 0', 'previousProducerId: "set" -> "unset"', 'version: 1 -> 0'],
  },
  {
    reason: 'Only aborted transactions that overlap the reply are listed. Kafka may add later ones.',
    api: 'Fetch',
    scenarios: ['interleaved transactions, a batch at a time'],
    always: ['abortedTransactions: 2 elements -> 1 elements'],
  },
];
