/**
 * What to generate. A name is an API (`Produce`) or a message that stands alone, such as a record of an
 * internal topic (`OffsetCommitValue`). After a change, run `npm run generate`.
 */
export const MESSAGES = [
  'AlterPartitionReassignments',
  'ApiVersions',
  'CreatePartitions',
  'CreateTopics',
  'DeleteTopics',
  'DescribeCluster',
  'DescribeConfigs',
  'DescribeLogDirs',
  'ElectLeaders',
  'Fetch',
  'FindCoordinator',
  'IncrementalAlterConfigs',
  'InitProducerId',
  'ListOffsets',
  'ListPartitionReassignments',
  'Metadata',
  'OffsetForLeaderEpoch',
  'Produce',
];
