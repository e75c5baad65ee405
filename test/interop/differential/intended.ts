interface IntendedDifference {
  reason: string;
  api: string;
  scenarios: string[];
  /** In the notation of `differences`. They must all appear, and no others. */
  always?: string[];
  /** Further ones, in fields that the oldest version lacks. */
  newest?: string[];
}

/** Every place where Cordwood knowingly answers otherwise than Kafka 4.4.0. */
export const INTENDED_DIFFERENCES: IntendedDifference[] = [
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
    reason: "Kafka's controller gives min.insync.replicas a cluster-wide value of its own accord.",
    api: 'DescribeConfigs',
    scenarios: ['all settings of a topic'],
    always: ['configSource: 3 -> 5'],
  },
  {
    reason: "Kafka's controller gives min.insync.replicas a cluster-wide value of its own accord.",
    api: 'DescribeConfigs',
    scenarios: ['the synonyms of every setting of a topic'],
    always: ['configSource: 3 -> 5', 'synonyms: 2 elements -> 1 elements'],
  },
  {
    reason: 'So leaving min.insync.replicas out removes it in Kafka, and here only once it has been set.',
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
    reason: 'There are no client metrics.',
    api: 'IncrementalAlterConfigs',
    scenarios: ['client metrics'],
    always: ['errorCode: "NONE" -> "INVALID_REQUEST"'],
  },
  {
    reason: "An unknown operation is the client's fault, and the code says so.",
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
    reason: "A batch that cannot be decompressed is the producer's fault, and the code says so.",
    api: 'Produce',
    scenarios: ['an unknown codec', 'bytes that are not in their codec'],
    always: ['errorCode: "UNKNOWN_SERVER_ERROR" -> "INVALID_RECORD"'],
  },
  {
    reason: 'Records whose offsets are out of order are refused by name. Kafka fails inside.',
    api: 'Produce',
    scenarios: ['offsets out of order, compressed'],
    always: ['errorCode: "UNKNOWN_SERVER_ERROR" -> "INVALID_RECORD"'],
    newest: ['recordErrors: 0 elements -> 2 elements'],
  },
  {
    reason: 'They are refused uncompressed too. Kafka stores them, and its offsets then run backwards.',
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
  {
    reason: 'There are no transactions.',
    api: 'Produce',
    scenarios: ['a transactional batch outside a transaction'],
    always: ['errorCode: "TRANSACTIONAL_ID_AUTHORIZATION_FAILED" -> "INVALID_TXN_STATE"'],
    newest: ['logStartOffset: -1 -> 0'],
  },
];

export function intendedDifferences(api: string, scenario: string, end: 'oldest' | 'newest'): string[] {
  return INTENDED_DIFFERENCES.filter((row) => row.api === api && row.scenarios.includes(scenario))
    .flatMap(({ always = [], newest = [] }) => (end === 'newest' ? [...always, ...newest] : always))
    .toSorted();
}
