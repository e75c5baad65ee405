import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Topic } from '../../src/main/controller/metadata-image.ts';
import { type PartitionKey, partitionKey } from '../../src/main/groups/consumer/assignment.ts';
import type { Subscriber } from '../../src/main/groups/consumer/assignors/assignor.ts';
import { ASSIGNORS } from '../../src/main/groups/consumer/assignors/index.ts';
import { checkProperty } from '../support/property.ts';

const topicOf = (id: string, count: number) =>
  ({ id, name: id, partitions: Array.from({ length: count }) }) as unknown as Topic;
const keysOf = ({ id, partitions }: Topic) => partitions.map((_, index) => partitionKey(id, index));
const subscriber = (id: string, topics: Topic[], previous = new Set<PartitionKey>()): Subscriber => ({
  id,
  instanceId: null,
  topics,
  previous,
});

/** Members with any subscriptions, and any earlier target, even one for topics that they have left. */
const groups = fc
  .tuple(
    fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1, maxLength: 5 }),
    fc.array(fc.nat(31), { minLength: 1, maxLength: 7 }),
    fc.array(fc.nat(7), { minLength: 60, maxLength: 60 }),
  )
  .map(([counts, masks, owners]) => {
    const topics = counts.map((count, at) => topicOf(`t${at}`, count));
    const keys = topics.flatMap(keysOf);
    return masks.map((mask, place) =>
      subscriber(
        `m${place}`,
        topics.filter((_, at) => mask & (1 << at)),
        new Set(keys.filter((_, at) => owners[at] === place)),
      ),
    );
  });

test.each(['uniform', 'range'] as const)(
  '%s gives each partition to exactly one of its subscribers',
  (name) =>
    checkProperty(
      fc.property(groups, (members) => {
        const result = ASSIGNORS[name](members);
        const wanted = new Set(members.flatMap(({ topics }) => topics.flatMap(keysOf)));
        expect([...result.values()].flatMap((keys) => [...keys]).sort()).toEqual([...wanted].sort());
        for (const { id, topics } of members) {
          expect(topics.flatMap(keysOf)).toEqual(expect.arrayContaining([...result.get(id)!]));
        }
      }),
      300,
    ),
);

test('uniform leaves no move that would even things out, and moves nothing when run again', () =>
  checkProperty(
    fc.property(groups, (members) => {
      const result = ASSIGNORS.uniform(members);
      for (const taker of members) {
        const wanted = new Set(taker.topics.flatMap(keysOf));
        const givers = [...result.values()].filter((keys) => [...keys].some((key) => wanted.has(key)));
        for (const { size } of givers) expect(size - result.get(taker.id)!.size).toBeLessThan(2);
      }
      expect(
        ASSIGNORS.uniform(members.map((member) => ({ ...member, previous: result.get(member.id)! }))),
      ).toEqual(result);
    }),
    300,
  ));

test("uniform moves only the newcomer's share when one joins", () =>
  checkProperty(
    fc.property(fc.integer({ min: 1, max: 9 }), fc.integer({ min: 1, max: 40 }), (size, count) => {
      const topics = [topicOf('a', count), topicOf('b', 7)];
      const ids = Array.from({ length: size }, (_, at) => `m${at}`);
      const before = ASSIGNORS.uniform(ids.map((id) => subscriber(id, topics)));
      const after = ASSIGNORS.uniform(['new', ...ids].map((id) => subscriber(id, topics, before.get(id))));
      expect(after.get('new')!.size).toBe(Math.floor((count + 7) / (size + 1)));
      for (const id of ids) expect([...before.get(id)!]).toEqual(expect.arrayContaining([...after.get(id)!]));
    }),
    200,
  ));

test('range splits topics of one size alike, and ranks static members by instance id', () => {
  const topics = [topicOf('a', 3), topicOf('b', 3)];
  const result = ASSIGNORS.range([
    { ...subscriber('1', topics), instanceId: 'second' },
    { ...subscriber('2', topics), instanceId: 'first' },
  ]);
  expect([...result.get('2')!]).toEqual(['a:0', 'a:1', 'b:0', 'b:1']);
  expect([...result.get('1')!]).toEqual(['a:2', 'b:2']);
});
