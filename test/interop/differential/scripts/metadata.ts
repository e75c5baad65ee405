import { MetadataApi } from '../../../../src/main/protocol/generated/metadata.ts';
import { script, UNKNOWN_TOPIC_ID } from '../stage.ts';

export const metadata = script(MetadataApi, {
  async 'a topic by name, twice'(stage) {
    await stage.createTopic(3);
    return stage.ask({ topics: [{ name: stage.topic }, { name: stage.topic }] });
  },
  async 'all topics, and none'(stage) {
    await stage.createTopic();
    // Version 0 has no null list: there the empty one means all.
    const replies = await Promise.all(
      (stage.version > 0 ? [null, []] : [[]]).map((topics) => stage.ask({ topics })),
    );
    return replies.map((reply) => ({
      ...reply,
      topics: reply.topics.filter(({ name }) => name === stage.topic),
    }));
  },
  async 'topics by id'(stage) {
    const topicIds = [await stage.createTopic(), UNKNOWN_TOPIC_ID];
    const name = stage.version >= 12 ? null : stage.topic;
    return stage.ask({ topics: topicIds.map((topicId) => ({ topicId, name })) });
  },
  async 'authorized operations'(stage) {
    await stage.createTopic();
    return stage.ask({
      topics: [{ name: stage.topic }],
      includeClusterAuthorizedOperations: true,
      includeTopicAuthorizedOperations: true,
    });
  },
  'an unknown topic that may be created': (stage) => stage.ask({ topics: [{ name: stage.topic }] }),
  async 'a topic that was created on request'(stage) {
    await stage.ask({ topics: [{ name: stage.topic }] });
    await stage.untilLed(1);
    return stage.ask({ topics: [{ name: stage.topic }] });
  },
  'an unknown topic that may not be created': (stage) =>
    // Before version 4 a client cannot forbid it.
    stage.client.request(MetadataApi, Math.max(stage.version, 4), {
      topics: [{ name: stage.topic }],
      allowAutoTopicCreation: false,
    }),
  'illegal names': (stage) =>
    stage.ask({ topics: ['', '.', '..', 'a/b', 'é', 'x'.repeat(250)].map((name) => ({ name })) }),
  'illegal names that may not be created': (stage) =>
    stage.ask({ topics: [{ name: 'a b' }], allowAutoTopicCreation: false }),
});
