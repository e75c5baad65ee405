import { ErrorCode } from '../../protocol/error-code.ts';
import { CreatePartitionsApi } from '../../protocol/generated/create-partitions.ts';
import { errorFields, orRefusal, Refusal } from '../../protocol/refusal.ts';
import { defineApi, repeated } from '../api.ts';

export const createPartitions = defineApi(CreatePartitionsApi, {
  versions: { min: 0, max: 3 },
  async handle({ topics, validateOnly }, { controller }) {
    const twice = repeated(topics.map(({ name }) => name));
    const results = [...new Map(topics.map((topic) => [topic.name, topic]))].map(
      ([name, { count, assignments }]) => {
        const outcome = orRefusal(() => {
          if (twice.has(name)) throw new Refusal(ErrorCode.INVALID_REQUEST, 'Duplicate topic name.');
          controller.addPartitions(controller.requireTopic(name), count, {
            assignments: assignments?.map(({ brokerIds }) => brokerIds),
            validateOnly,
          });
        });
        return { name, ...errorFields(outcome) };
      },
    );
    await controller.synced();
    return { results };
  },
});
