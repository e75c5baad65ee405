import { expect } from 'vitest';
import { ErrorCode } from '../../../../src/main/protocol/error-code.ts';
import { DeleteTopicsApi } from '../../../../src/main/protocol/generated/delete-topics.ts';
import { batch } from '../batch.ts';
import { script, TIMEOUT_MS, UNKNOWN_TOPIC_ID } from '../stage.ts';

/** Version 6 reads one list, and earlier ones the other. */
function byName(...topicNames: string[]) {
  return { topicNames, topics: topicNames.map((name) => ({ name })), timeoutMs: TIMEOUT_MS };
}

export const deleteTopics = script(DeleteTopicsApi, {
  async 'a topic goes, and comes back empty with a new id'(stage) {
    const firstId = await stage.createTopic();
    await stage.append([batch()]);
    const reply = await stage.ask(byName(stage.topic));
    await stage.until(async () => {
      expect(await stage.listEnds()).toMatchObject([{ errorCode: ErrorCode.UNKNOWN_TOPIC_OR_PARTITION }]);
    });
    return { reply, sameId: firstId === (await stage.createTopic()), ends: await stage.listEnds() };
  },
  'unknown and illegal names': (stage) => stage.ask(byName(stage.topic, 'a/b')),
  async 'a name listed twice'(stage) {
    await stage.createTopic();
    return stage.ask(byName(stage.topic, stage.topic));
  },
  async 'by id'(stage) {
    const topics = [{ topicId: await stage.createTopic() }, { topicId: UNKNOWN_TOPIC_ID }];
    return stage.ask({ topics, timeoutMs: TIMEOUT_MS });
  },
  async 'by both name and id, and by neither'(stage) {
    const topics = [{ name: stage.topic, topicId: await stage.createTopic() }, {}];
    return stage.ask({ topics, timeoutMs: TIMEOUT_MS });
  },
  async 'an id listed twice'(stage) {
    const topicId = await stage.createTopic();
    return stage.ask({ topics: [{ topicId }, { topicId }], timeoutMs: TIMEOUT_MS });
  },
});
