import { FindCoordinatorApi } from '../../../../src/main/protocol/generated/find-coordinator.ts';
import { script } from '../stage.ts';

/**
 * Cordwood has no coordinators yet. Nor has a lone Kafka node with default settings, since it cannot give
 * its internal topics three replicas.
 */
export const findCoordinator = script(FindCoordinatorApi, {
  'groups, with no coordinator': (stage) => stage.ask({ key: 'a', coordinatorKeys: ['a', 'b'] }),
  'a transactional id, with no coordinator': (stage) =>
    stage.ask({ keyType: 1, key: 'a', coordinatorKeys: ['a'] }),
  'an unknown kind of key': (stage) => stage.ask({ keyType: 99, key: 'a', coordinatorKeys: ['a'] }),
});
