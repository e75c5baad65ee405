import { BrokerSettings } from '../../src/main/controller/config/broker-settings.ts';
import { toLogConfig } from '../../src/main/controller/config/topic-config.ts';
import { findSlice, readSlice } from '../../src/main/log/log-slice.ts';
import type { PartitionLog } from '../../src/main/log/partition-log.ts';
import { valuesIn } from './batches.ts';

export function logConfig(overrides: Record<string, string | number> = {}) {
  const texts = Object.entries(overrides).map(([name, value]) => [name, String(value)]);
  return toLogConfig(Object.fromEntries(texts), new BrokerSettings({}));
}

/** Every value, read as a consumer would. */
export function allValues(log: PartitionLog): string[] {
  const values: string[] = [];
  for (;;) {
    const slice = findSlice(log.segments, {
      from: BigInt(values.length),
      until: null,
      maxBytes: 700,
      atLeastOneBatch: true,
    });
    if (!slice) return values;
    values.push(...valuesIn(readSlice(slice)));
  }
}
