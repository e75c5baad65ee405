import { expect, test } from 'vitest';
import { destinationWith, planMove } from '../../src/renderer/moves/plan.ts';
import { partitionHealth } from '../../src/renderer/replicas/health.ts';
import { replicaRole } from '../../src/renderer/replicas/replica-role.ts';
import { brokerModulo } from '../../src/renderer/text/placement.ts';
import { formatDuration } from '../../src/renderer/text/time.ts';
import type { ReplicaSummary } from '../../src/shared/api/cluster.ts';

const replica = (broker: number, differences: Partial<ReplicaSummary> = {}): ReplicaSummary => ({
  broker,
  online: true,
  inSync: true,
  lag: 0n,
  moving: null,
  logEndOffset: 10n,
  sizeBytes: 100,
  segmentCount: 1,
  ...differences,
});

test.each<[number | null, number, Partial<ReplicaSummary>, string, string]>([
  [0, 2, {}, 'follower', 'in sync'],
  [0, 1, { inSync: false }, 'out of sync', '1 out of sync'],
  [0, 2, { inSync: false, online: false }, 'offline', 'below min ISR'],
  [0, 1, { inSync: false, moving: 'adding' }, 'adding', 'moving'],
  [null, 1, { online: false }, 'offline', 'offline'],
])(
  'led by %s and needing %i in sync, %o is %s, and its partition %s',
  (leader, minInSyncReplicas, state, role, health) => {
    const other = replica(3, state);
    expect(replicaRole({ leader }, other)).toBe(role);
    expect(partitionHealth({ leader, minInSyncReplicas, replicas: [replica(0), other] }).text).toBe(health);
  },
);

test('a move that replaces another is planned from the original replicas', () => {
  const replicas = [
    replica(0),
    replica(3, { moving: 'adding', sizeBytes: 5 }),
    replica(2, { moving: 'removing' }),
  ];
  const partition = { topic: 'orders', partition: 0, replicas };
  expect(planMove(partition, destinationWith(partition, 5))).toMatchObject({
    from: [0, 2],
    to: [0, 5],
    copyBytes: 100,
  });
});

test('the placement rule names ids only while they have no gaps', () => {
  expect(brokerModulo('i', [{ id: 0 }, { id: 1 }])).toBe('broker i mod 2');
  expect(brokerModulo('i', [{ id: 0 }, { id: 2 }])).toBe('the broker in place i mod 2');
});

test('downtime is given in its largest unit, and is never negative', () => {
  expect([-500, 16_900, 120_000, 7_200_000].map(formatDuration)).toEqual(['0 s', '16 s', '2 min', '2 h']);
});
