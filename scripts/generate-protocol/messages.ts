/**
 * What to generate. A name is an API (`Produce`) or a message that stands alone, such as a record of an
 * internal topic (`OffsetCommitValue`). After a change, run `npm run generate`.
 */
export const MESSAGES = [
  'ApiVersions',
  'CreatePartitions',
  'CreateTopics',
  'DeleteTopics',
  'DescribeConfigs',
  'Fetch',
  'FindCoordinator',
  'InitProducerId',
  'ListOffsets',
  'Metadata',
  'OffsetForLeaderEpoch',
  'Produce',
];
