import type { Controller } from '../../controller/controller.ts';
import type { Topic } from '../../controller/metadata-image.ts';
import { ErrorCode } from '../../protocol/error-code.ts';
import { DeleteTopicsApi, type DeleteTopicState } from '../../protocol/generated/delete-topics.ts';
import { errorFields, orRefusal, Refusal } from '../../protocol/refusal.ts';
import { ZERO_UUID } from '../../protocol/uuid.ts';
import { defineApi, repeated } from '../api.ts';

export const deleteTopics = defineApi(DeleteTopicsApi, {
  versions: { min: 1, max: 6 },
  async handle({ topics, topicNames }, { controller }) {
    const asked = [...topics, ...topicNames.map((name) => ({ name, topicId: ZERO_UUID }))];
    const keyOf = ({ name, topicId }: DeleteTopicState): string => `${topicId} ${name}`;
    const twice = repeated(asked.map(keyOf));
    const responses = [...new Map(asked.map((target) => [keyOf(target), target]))].map(([key, target]) => {
      const deleted = orRefusal(() => {
        if (twice.has(key)) {
          throw new Refusal(ErrorCode.INVALID_REQUEST, 'The request names this topic twice.');
        }
        const topic = resolve(target, controller);
        controller.deleteTopic(topic);
        return { name: topic.name, topicId: topic.id };
      });
      return { ...(deleted instanceof Refusal ? target : deleted), ...errorFields(deleted) };
    });
    await controller.synced();
    return { responses };
  },
});

function resolve({ name, topicId }: DeleteTopicState, controller: Controller): Topic {
  if ((name === null) === (topicId === ZERO_UUID)) {
    throw new Refusal(ErrorCode.INVALID_REQUEST, 'Give either a topic name or a topic id.');
  }
  return name === null ? controller.requireTopicWithId(topicId) : controller.requireTopic(name);
}
