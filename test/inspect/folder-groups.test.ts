import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { encodePrefixed, type RawRecord } from '../../src/main/coordinator/record-schema.ts';
import { buildBatch } from '../../src/main/format/build-batch.ts';
import { buildMarker } from '../../src/main/format/control-batch.ts';
import { formatPartitionMetadata } from '../../src/main/format/identity.ts';
import { emptyBatch } from '../../src/main/format/thin-batch.ts';
import { writeAssignment } from '../../src/main/groups/consumer-protocol.ts';
import {
  classicGroupRecord,
  groupEpochRecord,
  memberRecord,
  offsetRecord,
  progressRecord,
} from '../../src/main/groups/records.ts';
import { discover } from '../../src/main/inspect/folders/discover.ts';
import { readFolderGroups } from '../../src/main/inspect/folders/groups.ts';
import { FolderReplicas } from '../../src/main/inspect/folders/groups/replicas.ts';
import { unmarkedIn } from '../../src/main/inspect/folders/groups/topic-logs.ts';
import { ConsumerProtocolSubscriptionCodec } from '../../src/main/protocol/generated/consumer-protocol-subscription.ts';
import { batchOf } from '../support/batches.ts';
import { writeSegment } from '../support/dumps.ts';
import { scratchFolder } from '../support/scratch.ts';

const ALL = { start: 0, limit: 100, byLag: false };
let root: string;
beforeEach(() => void (root = scratchFolder()));

const offsetsOn = (broker: number) => join(root, `kafka${broker}`, '__consumer_offsets-7');
const batch = (record: RawRecord, id?: bigint) =>
  buildBatch(
    [{ ...record, timestamp: 1n, headers: [] }],
    id ? { producer: { id, epoch: 0, baseSequence: 0 }, transactional: true } : {},
  );
const commit = (group: string, offset: bigint | null, producerId?: bigint) =>
  batch(
    offsetRecord.encode({ group, topic: 'orders', partition: 0 }, offset === null ? null : { offset }),
    producerId,
  );
const marker = (producerId: bigint, commit: boolean) =>
  buildMarker({ producerId, producerEpoch: 0, commit, coordinatorEpoch: 0 }, 1n);
const open = () => readFolderGroups(discover(root));

function committed() {
  const groups = open();
  const offsets = groups['groups.partitions'](ALL).map(
    ({ group, committedOffset }) => `${group}=${committedOffset}`,
  );
  return { offsets, damaged: groups['groups.list'](ALL).unavailablePartitions };
}

test('tombstones and markers decide what counts, and leftovers never do', () => {
  const oldKey = offsetRecord.encode({ group: 'old', topic: 'orders', partition: 0 }, { offset: 9n }, 1);
  oldKey.key![1] = 0;
  writeSegment(offsetsOn(0), 0n, [
    commit('a', 1n),
    commit('gone', 1n),
    commit('a', 2n, 5n),
    commit('b', 3n, 6n),
    batch(oldKey),
  ]);
  writeSegment(offsetsOn(0), 5n, [
    commit('gone', null),
    marker(5n, false),
    marker(6n, true),
    commit('pending', 4n, 7n),
  ]);
  writeSegment(offsetsOn(0), 5n, [commit('a', 99n)], { suffix: '.cleaned' });
  writeSegment(`${offsetsOn(0)}.${'0'.repeat(32)}-stray`, 50n, [commit('stray', 1n)], { epoch: 9 });
  expect(committed()).toEqual({ offsets: ['a=1', 'b=3', 'old=9'], damaged: [] });
  expect(open()['groups.list'](ALL).total).toBe(3);
  expect(open()['groups.list']({ ...ALL, group: 'b' })).toMatchObject({ total: 1, groups: [{ id: 'b' }] });
});

test('the newest epoch counts before the longest log', () => {
  writeSegment(offsetsOn(0), 0n, [commit('a', 1n), commit('a', 2n), commit('a', 3n)], { epoch: 1 });
  writeSegment(offsetsOn(1), 0n, [commit('a', 1n)], { epoch: 2 });
  writeSegment(offsetsOn(2), 0n, [commit('a', 1n), commit('a', 7n)], { epoch: 2 });
  writeFileSync(join(root, 'kafka2', 'meta.properties'), 'version=0\nbroker.id=12\n');
  expect(committed().offsets).toEqual(['a=7']);
  expect(open()['groups.describe']({ group: 'a' })).toMatchObject({ coordinator: 12, offsetsPartition: 7 });
});

test('damage is passed and reported, unless another replica has those offsets', () => {
  const log = ['a', 'b', 'c', 'd'].map((group) => commit(group, 1n));
  writeSegment(offsetsOn(0), 0n, log).damage(1);
  expect(committed()).toEqual({ offsets: ['a=1', 'c=1', 'd=1'], damaged: [7] });
  expect(open().losses()).toMatchObject([{ partition: 7, offset: 1n }]);

  writeSegment(offsetsOn(1), 0n, log.slice(0, 1));
  expect(committed().damaged).toEqual([7]);
  writeSegment(offsetsOn(1), 0n, log.slice(0, 3)).damage(0);
  expect(committed()).toEqual({ offsets: ['a=1', 'b=1', 'c=1', 'd=1'], damaged: [] });
});

test('a torn last write is no loss, but a spoilt one is', () => {
  const segment = writeSegment(offsetsOn(0), 0n, [commit('a', 1n), commit('a', 2n)]);
  truncateSync(segment.path, segment.positions[1]! + 70);
  expect(committed()).toEqual({ offsets: ['a=1'], damaged: [] });
  segment.damage(1);
  expect(committed()).toEqual({ offsets: ['a=1'], damaged: [7] });
});

test('members of both protocols have their partitions, with lag where the log is at hand', () => {
  const topicId = Buffer.alloc(16, 1).toString('base64url');
  const orders = join(root, 'kafka0', 'orders-0');
  writeSegment(orders, 4n, [batchOf(['4', '5', '6'])]);
  writeFileSync(join(orders, 'partition.metadata'), formatPartitionMetadata(topicId));
  const subscription = encodePrefixed(0, ConsumerProtocolSubscriptionCodec, 0, { topics: ['orders'] });
  const assignment = writeAssignment([{ topic: 'orders', partitions: [0, 1] }], subscription);
  const member = { groupId: 'new', memberId: 'n' };
  writeSegment(offsetsOn(0), 0n, [
    commit('classic', 2n),
    batch(
      classicGroupRecord.encode(
        { group: 'classic' },
        { protocolType: 'consumer', leader: 'c', members: [{ memberId: 'c', subscription, assignment }] },
      ),
    ),
    batch(groupEpochRecord.encode(member, { epoch: 1 })),
    batch(memberRecord.encode(member, { subscribedTopicNames: ['orders'] })),
    batch(
      progressRecord.encode(member, { memberEpoch: 1, assignedPartitions: [{ topicId, partitions: [0] }] }),
    ),
  ]);

  const groups = open();
  expect(groups['groups.list'](ALL).groups).toMatchObject([
    {
      id: 'classic',
      protocol: 'classic',
      state: 'Stable',
      offsetLag: 3n,
      partitionCount: 2,
      committedCount: 1,
    },
    { id: 'new', protocol: 'consumer', state: 'Stable', topics: ['orders'] },
  ]);
  expect(groups['groups.members']({ ...ALL, group: 'classic' })).toMatchObject([
    { isLeader: true, subscribedTopics: ['orders'] },
  ]);
  expect(groups['groups.partitions'](ALL)).toMatchObject([
    { partition: 0, committedOffset: 2n, logStartOffset: 4n, highWatermark: 7n, offsetLag: 3n },
    { partition: 1, committedOffset: null, highWatermark: -1n, offsetLag: null, owner: { memberId: 'c' } },
    { group: 'new', partition: 0, owner: { memberId: 'n' } },
  ]);
  expect(() => groups['groups.describe']({ group: 'other' })).toThrow('no group named "other"');
});

test('a batch that compaction has emptied opens no transaction', () => {
  const written = () => batch({ key: Buffer.from('k'), value: null }, 5n);
  writeSegment(join(root, 'kafka0', 'orders-0'), 0n, [emptyBatch(written()), written()]);

  const [replica] = new FolderReplicas(discover(root), () => 0).of({ topic: 'orders', partition: 0 });

  expect(unmarkedIn(replica!)).toEqual(new Map([[5n, 1n]]));
});
