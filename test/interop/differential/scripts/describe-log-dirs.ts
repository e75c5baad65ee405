import {
  DescribeLogDirsApi,
  type DescribeLogDirsRequest,
  type DescribeLogDirsResponse,
} from '../../../../src/main/protocol/generated/describe-log-dirs.ts';
import { batch } from '../batch.ts';
import { script, type Scenario } from '../stage.ts';

/** Partition 0 holds two batches, and partition 1 none. */
function describing(
  topics: (topic: string) => DescribeLogDirsRequest['topics'],
): Scenario<DescribeLogDirsRequest, DescribeLogDirsResponse> {
  return async (stage) => {
    await stage.createTopic(2);
    await stage.append([batch(), batch()]);
    const asked = topics(stage.topic);
    const reply = await stage.ask({ topics: asked });
    // Other scenarios' topics differ between the brokers.
    for (const result of asked ? [] : reply.results) {
      result.topics = result.topics.filter(({ name }) => name === stage.topic);
    }
    return reply;
  };
}

export const describeLogDirs = script(DescribeLogDirsApi, {
  everything: describing(() => null),
  nothing: describing(() => []),
  'one partition': describing((topic) => [{ topic, partitions: [0] }]),
  'a topic without partitions': describing((topic) => [{ topic, partitions: [] }]),
  'a repeated and an unknown partition': describing((topic) => [{ topic, partitions: [1, 1, 2] }]),
  'an unknown topic': describing(() => [{ topic: 'absent', partitions: [0] }]),
});
