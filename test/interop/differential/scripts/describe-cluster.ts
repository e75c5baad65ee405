import { DescribeClusterApi } from '../../../../src/main/protocol/generated/describe-cluster.ts';
import { script } from '../stage.ts';

export const describeCluster = script(DescribeClusterApi, {
  'the brokers': (stage) => stage.ask({}),
  'authorized operations': (stage) => stage.ask({ includeClusterAuthorizedOperations: true }),
  // Version 0 cannot name a kind of endpoint.
  'the controllers': (stage) => stage.ask({ endpointType: stage.version > 0 ? 2 : 1 }),
  'an unknown kind of endpoint': (stage) => stage.ask({ endpointType: stage.version > 0 ? 9 : 1 }),
});
