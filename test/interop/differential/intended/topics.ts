import type { IntendedDifference } from './row.ts';

export const IN_TOPICS: IntendedDifference[] = [
  {
    reason: 'An auto-created topic is ready in the reply that creates it.',
    api: 'Metadata',
    scenarios: ['an unknown topic that may be created'],
    always: ['errorCode: "UNKNOWN_TOPIC_OR_PARTITION" -> "NONE"', 'partitions: 0 elements -> 1 elements'],
    newest: ['topicId: "unset" -> "set"'],
  },
  {
    reason: 'Segments may be as small as 1 KiB, so that people can watch a log roll.',
    api: 'CreateTopics',
    scenarios: ['a small segment size'],
    always: ['errorCode: "INVALID_CONFIG" -> "NONE"'],
    newest: [
      'configs: 0 elements -> 3 elements',
      'numPartitions: -1 -> 1',
      'replicationFactor: -1 -> 1',
      'topicId: "unset" -> "set"',
    ],
  },
  {
    reason: 'Settings are reported in their canonical form.',
    api: 'CreateTopics',
    scenarios: ['good settings'],
    newest: ['value: " 5 " -> "5"', 'value: "+5" -> "5"', 'value: "compact, delete" -> "compact,delete"'],
  },
  {
    reason: 'min.insync.replicas has no value for all brokers until it is given one. Kafka sets one itself.',
    api: 'DescribeConfigs',
    scenarios: ['all settings of a topic'],
    always: ['configSource: 3 -> 5'],
  },
  {
    reason: 'min.insync.replicas has no value for all brokers until it is given one. Kafka sets one itself.',
    api: 'DescribeConfigs',
    scenarios: ['the synonyms of every setting of a topic'],
    always: ['configSource: 3 -> 5', 'synonyms: 2 elements -> 1 elements'],
  },
  {
    reason: 'The defaults for all brokers may leave out min.insync.replicas until it has been given a value.',
    api: 'AlterConfigs',
    scenarios: ['defaults without min.insync.replicas'],
    always: ['errorCode: "INVALID_CONFIG" -> "NONE"'],
  },
  {
    reason:
      'An unknown broker setting is refused. Kafka stores it for plugins, and a typing error goes unnoticed.',
    api: 'IncrementalAlterConfigs',
    scenarios: ['an unknown setting of the broker'],
    always: ['errorCode: "NONE" -> "INVALID_REQUEST"'],
  },
  {
    reason: 'Settings for client metrics are refused, since there are none.',
    api: 'IncrementalAlterConfigs',
    scenarios: ['client metrics'],
    always: ['errorCode: "NONE" -> "INVALID_REQUEST"'],
  },
  {
    reason: 'An unknown operation gets INVALID_REQUEST, not UNKNOWN_SERVER_ERROR.',
    api: 'IncrementalAlterConfigs',
    scenarios: ['an unknown operation'],
    always: ['errorCode: "UNKNOWN_SERVER_ERROR" -> "INVALID_REQUEST"'],
  },
  {
    reason: "The volume's size and free space are given as unknown, as the protocol allows.",
    api: 'DescribeLogDirs',
    scenarios: [
      'everything',
      'nothing',
      'one partition',
      'a topic without partitions',
      'a repeated and an unknown partition',
      'an unknown topic',
    ],
    newest: ['totalBytes: "set" -> "unset"', 'usableBytes: "set" -> "unset"'],
  },
  {
    reason: 'Fetch sessions are declined, as the protocol allows.',
    api: 'Fetch',
    scenarios: ['a request for a session'],
    newest: ['sessionId: "set" -> "unset"'],
  },
  {
    reason: 'Only whole batches are sent. Kafka adds part of the next, which clients discard.',
    api: 'Fetch',
    scenarios: ['a partition limit inside a batch'],
    always: ['records: 202 bytes -> 182 bytes'],
  },
  {
    reason: "Every refused partition has a null list of aborted transactions. Kafka's varies with the error.",
    api: 'Fetch',
    scenarios: ['an unknown partition', 'an unknown topic'],
    always: ['abortedTransactions: 0 elements -> null'],
  },
  {
    reason: 'A batch that cannot be decompressed gets INVALID_RECORD, not UNKNOWN_SERVER_ERROR.',
    api: 'Produce',
    scenarios: ['an unknown codec', 'bytes that are not in their codec'],
    always: ['errorCode: "UNKNOWN_SERVER_ERROR" -> "INVALID_RECORD"'],
  },
  {
    reason: 'Compressed records whose offsets are out of order get INVALID_RECORD, not UNKNOWN_SERVER_ERROR.',
    api: 'Produce',
    scenarios: ['offsets out of order, compressed'],
    always: ['errorCode: "UNKNOWN_SERVER_ERROR" -> "INVALID_RECORD"'],
    newest: ['recordErrors: 0 elements -> 2 elements'],
  },
  {
    reason: 'Uncompressed records whose offsets are out of order are refused. Kafka stores them.',
    api: 'Produce',
    scenarios: ['offsets out of order'],
    always: ['baseOffset: 0 -> -1', 'errorCode: "NONE" -> "INVALID_RECORD"', 'stored: 85 bytes -> ""'],
    newest: ['recordErrors: 0 elements -> 2 elements'],
  },
  {
    reason: 'A repeated batch gets the answer of the original. Kafka calls its create time an append time.',
    api: 'Produce',
    scenarios: ['a repeat of each of the last six batches'],
    always: ['logAppendTimeMs: "set" -> "unset"'],
  },
];
