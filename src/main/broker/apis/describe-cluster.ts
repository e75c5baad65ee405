import { ErrorCode } from '../../protocol/error-code.ts';
import { DescribeClusterApi } from '../../protocol/generated/describe-cluster.ts';
import { defineApi } from '../api.ts';
import { ALL_CLUSTER_OPERATIONS } from './authorized-operations.ts';

const BROKERS = 1;
const CONTROLLERS = 2;

export const describeCluster = defineApi(DescribeClusterApi, {
  versions: { min: 0, max: 1 },
  handle({ endpointType, includeClusterAuthorizedOperations }, { clusterId, brokerId, liveBrokers }) {
    if (endpointType !== BROKERS) {
      return {
        errorCode:
          endpointType === CONTROLLERS
            ? ErrorCode.MISMATCHED_ENDPOINT_TYPE
            : ErrorCode.UNSUPPORTED_ENDPOINT_TYPE,
        errorMessage: 'This is a broker, and the controller has no address of its own.',
      };
    }
    return {
      clusterId,
      controllerId: brokerId,
      brokers: liveBrokers().map(({ id, host, port }) => ({ brokerId: id, host, port })),
      ...(includeClusterAuthorizedOperations && { clusterAuthorizedOperations: ALL_CLUSTER_OPERATIONS }),
    };
  },
});
