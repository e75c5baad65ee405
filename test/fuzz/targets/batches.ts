/** The readers of one batch: a broker's validation, the records, and the old message formats. */
import assert from 'node:assert/strict';
import { FormatError } from '../../../src/main/format/format-error.ts';
import {
  openLegacy,
  readLegacyHeader,
  smallestLegacyBytes,
} from '../../../src/main/format/legacy-message.ts';
import { BATCH_HEADER_BYTES, toBatch } from '../../../src/main/format/record-batch.ts';
import { readRecords } from '../../../src/main/format/records.ts';
import type { LogConfig } from '../../../src/main/log/log-config.ts';
import { readProducedBatch, validateBatch } from '../../../src/main/log/validate-batch.ts';
import { Refusal } from '../../../src/main/protocol/refusal.ts';
import { mutateBatch, mutatedLegacy, soundBatch } from '../batches.ts';
import { isTaken } from '../refusals.ts';
import type { Target } from '../target.ts';

export const batches: Target = {
  name: 'batches',
  casesInRound: 1500,
  async open({ random, note }) {
    function feedLegacy() {
      const bytes = mutatedLegacy(random, 5);
      note(bytes);
      // The scanners pass on nothing else.
      if (bytes.length < smallestLegacyBytes(1) || bytes[16]! > 1) return false;
      return isTaken(() => [...openLegacy({ header: readLegacyHeader(bytes), bytes }).messages], FormatError);
    }
    async function feedCurrent() {
      const bytes = mutateBatch(random, soundBatch(random));
      note(bytes);
      if (bytes.length >= BATCH_HEADER_BYTES) {
        await isTaken(() => [...readRecords(toBatch(bytes))], FormatError);
      }
      const compression = random.pick(['producer', 'producer', 'lz4'] as const);
      const config = { ...CONFIG, compression, logAppendTime: random.chance(0.2) } as LogConfig;
      return isTaken(() => {
        const stored = validateBatch(readProducedBatch(bytes), config, 1_700_000_000_000);
        assert.equal([...readRecords(stored)].length, stored.header.recordCount);
      }, Refusal);
    }
    return { feed: () => (random.chance(0.3) ? feedLegacy() : feedCurrent()) };
  },
};

const CONFIG = {
  maxMessageBytes: 1 << 20,
  segmentBytes: 1 << 20,
  timestampBeforeMaxMs: 2n ** 63n - 1n,
  timestampAfterMaxMs: 3_600_000n,
} satisfies Partial<LogConfig>;
