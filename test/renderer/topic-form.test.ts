import { expect, test } from 'vitest';
import { blankTopicForm, checkTopicForm, type TopicForm } from '../../src/renderer/topics/topic-form.ts';

const defaults = { partitions: 1, replicationFactor: 1, segmentBytes: 1024 ** 3, indexIntervalBytes: 4096 };
const topics = [
  {
    name: 'taken',
    id: '',
    partitionCount: 19_990,
    replicationFactor: 1,
    offlinePartitions: 0,
    underReplicatedPartitions: 0,
    offsetCount: 0n,
    sizeBytes: 0,
  },
];
const check = (form: Partial<TopicForm>) =>
  checkTopicForm(
    { ...blankTopicForm(defaults), name: 'fresh', ...form },
    { topics, defaults, brokers: [0, 2] },
  );

test('what is left alone is not pinned to the topic', () => {
  expect(check({}).request).toEqual({ name: 'fresh', partitions: 1, replicationFactor: 1, configs: {} });
});

test('sizes are sent in bytes, beside the further settings', () => {
  const { request } = check({
    segmentSize: { amount: '1.5', unit: 'KiB' },
    indexInterval: { amount: '0', unit: 'bytes' },
    settings: '# why\r\n cleanup.policy = compact,delete \r\n\r\n',
  });
  expect(request?.configs).toEqual({
    'segment.bytes': '1536',
    'index.interval.bytes': '0',
    'cleanup.policy': 'compact,delete',
  });
});

test.each<[Partial<TopicForm>, string]>([
  [{ name: 'taken' }, 'already exists'],
  [{ name: 'two words' }, 'a space'],
  [{ partitions: '0' }, 'from 1'],
  [{ partitions: '1.5' }, 'whole number'],
  [{ partitions: '11' }, 'room for 10 more'],
  [{ replicationFactor: '0' }, 'from 1'],
  [{ replicationFactor: '3' }, 'the cluster has 2'],
  [{ segmentSize: { amount: '1023', unit: 'bytes' } }, 'at least 1 KiB'],
  [{ indexInterval: { amount: '-1', unit: 'bytes' } }, 'from 0'],
  [{ settings: 'a=1\nb' }, 'Line 2'],
  [{ settings: 'a=1\na=2' }, 'set twice'],
  [{ settings: 'segment.bytes=2048' }, 'its own field'],
])('%j is refused at its field', (form, words) => {
  const { problems, request } = check(form);
  expect(request).toBeNull();
  expect(problems[Object.keys(form)[0] as keyof TopicForm]).toContain(words);
});
