import fc from 'fast-check';
import { expect, test } from 'vitest';
import { retentionOutlook } from '../../src/renderer/retention/outlook.ts';
import { offsetScale, placePins } from '../../src/renderer/retention/strip-layout.ts';
import type { PartitionStrip, RetentionOutlook } from '../../src/shared/api/cleanup.ts';

const BASE = 2n ** 60n;

function stripWith(retention: Partial<RetentionOutlook> = {}): PartitionStrip {
  return {
    broker: 0,
    policy: { delete: true, compact: false },
    segments: [{ baseOffset: BASE, endOffset: BASE + 4n, sizeBytes: 100, count: 1 }],
    gaps: [],
    logStartOffset: BASE + 1n,
    lastStableOffset: BASE + 4n,
    highWatermark: BASE + 4n,
    logEndOffset: BASE + 4n,
    cleaner: null,
    retention: {
      segment: 7n,
      endOffset: 9n,
      due: null,
      expiresAt: 60_000n,
      bytesToGo: null,
      awaitsReplication: false,
      ...retention,
    },
    nextRetentionCheckMs: 90_000,
  };
}

test('offsets beyond the precision of a number keep their places, and strays stay on the strip', () => {
  expect([0n, BASE + 1n, BASE + 9n].map(offsetScale(stripWith()))).toEqual([0, 0.25, 1]);
});

test('every group gets a pin, and no two labels meet', () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 0, max: 800 })), (places) => {
      const pins = placePins(places, (x) => x, 800);
      expect(pins.flatMap(({ items }) => items)).toEqual(places.toSorted((a, b) => a - b));
      const edges = [
        0,
        ...pins.flatMap(({ x, side, room }) => (side === 'left' ? [x - room, x] : [x, x + room])),
        800,
      ];
      expect(edges).toEqual(edges.toSorted((a, b) => a - b));
    }),
  );
});

test('the outlook counts down to the limit, and then to the check', () => {
  expect(retentionOutlook(stripWith({ bytesToGo: 2048 }), 0)).toBe(
    'Retention takes segment 7 in 60 s, or after 2 KiB more in later segments.',
  );
  expect(retentionOutlook(stripWith(), 70_000)).toBe(
    'Segment 7 is past retention.ms, and goes at the next check, in 20 s.',
  );
  expect(retentionOutlook(stripWith({ due: 'retention.bytes', awaitsReplication: true }), 0)).toBe(
    'Segment 7 is past retention.bytes, and goes once it is replicated.',
  );
});
