import { OFFSETS_TOPIC, TRANSACTIONS_TOPIC } from '../../../shared/topic-name.ts';
import { nameOf } from '../../controller/metadata-image.ts';
import { coordinatingPartition, ensureInternalTopic } from '../../coordinator/internal-topics.ts';
import type { Draft } from '../../protocol/api-codec.ts';
import { ErrorCode } from '../../protocol/error-code.ts';
import { type Coordinator, FindCoordinatorApi } from '../../protocol/generated/find-coordinator.ts';
import { errorFields, orRefusal, Refusal } from '../../protocol/refusal.ts';
import { defineApi, type Endpoint, type Services } from '../api.ts';

const TOPICS_BY_KEY_TYPE = [OFFSETS_TOPIC, TRANSACTIONS_TOPIC] as const;
const SHARE_KEY_TYPE = 2;

export const findCoordinator = defineApi(FindCoordinatorApi, {
  versions: { min: 0, max: 6 },
  async handle({ key, keyType, coordinatorKeys }, services, { version }) {
    const answer = (key: string): Draft<Coordinator> => {
      const found = orRefusal(() => locate(keyType, key, services));
      const { id, host, port } = found instanceof Refusal ? { id: -1, host: '', port: -1 } : found;
      return { key, nodeId: id, host, port, ...errorFields(found) };
    };
    const name = TOPICS_BY_KEY_TYPE[keyType];
    const isNew = name !== undefined && !services.controller.image.topicNamed(name);
    const response = version >= 4 ? { coordinators: coordinatorKeys.map(answer) } : answer(key);
    // Clients ask in a failover, when the disk is busiest, and an answer that waited may be out of date.
    if (isNew) await services.controller.synced();
    return response;
  },
});

function locate(keyType: number, key: string, services: Services): Endpoint {
  const name = TOPICS_BY_KEY_TYPE[keyType];
  if (!name) {
    const problem =
      keyType === SHARE_KEY_TYPE ? 'Cordwood has no share groups' : `There is no key type ${keyType}`;
    throw new Refusal(ErrorCode.INVALID_REQUEST, `${problem}.`);
  }
  const topic = orRefusal(() => ensureInternalTopic(name, services));
  if (topic instanceof Refusal) throw new Refusal(ErrorCode.COORDINATOR_NOT_AVAILABLE, topic.message);
  const partition = coordinatingPartition(topic, key);
  const leader = services.liveBrokers().find(({ id }) => id === partition.state.leader);
  if (leader) return leader;
  const message = `There is no coordinator while ${nameOf(partition)} is offline. Start a broker that is in sync.`;
  throw new Refusal(ErrorCode.COORDINATOR_NOT_AVAILABLE, message);
}
