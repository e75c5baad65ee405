import { FindCoordinatorApi } from '../../../../src/main/protocol/generated/find-coordinator.ts';
import { type Scenario, script, UNKNOWN_TOPIC_ID } from '../stage.ts';

function finding(keyType: number, ...keys: string[]): Scenario {
  return (stage) => {
    if (keyType !== 0) stage.needs(FindCoordinatorApi, 1);
    return stage.call(FindCoordinatorApi, { keyType, key: keys[0] ?? 'a', coordinatorKeys: keys });
  };
}

export const findCoordinator = script(FindCoordinatorApi, {
  groups: finding(0, 'a', 'b', 'a'),
  'an empty group id': finding(0, ''),
  'no keys': finding(0),
  'transactional ids': finding(1, 'a', 'b'),
  'an empty transactional id': finding(1, ''),
  'a malformed key of a share group': finding(2, 'a'),
  'a key of a share group': finding(2, `a:${UNKNOWN_TOPIC_ID}:0`),
  'an unknown kind of key': finding(99, 'a'),
});
