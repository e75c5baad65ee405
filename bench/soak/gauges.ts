/** Reads what the product uses, from outside it. */
import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { errorCodeOf } from '../../src/main/system/disk.ts';
import { cpuMs, residentMiB } from '../processes.ts';
import { type Readings, PERIODS } from './levels.ts';
import type { Soak, Workload } from './soak.ts';

const INTERVAL_MS = 3000;
const MIB = 1024 ** 2;
/**
 * Meant to grow: the topics without retention, what a truncation or a move has set aside, and the metadata log,
 * which keeps the tombstones of deleted topics for a week.
 */
const KEPT = /\/(orders|invoices|__cluster_metadata)-\d+\/|\.cut$|-stray\//;

export function startGauges(soak: Soak, readings: Readings): Workload {
  const { product } = soak;
  const { processId } = product;
  const segments = new Set<string>();
  let coreShare = 0;

  function read(): void {
    readings.add('Resident, MiB', residentMiB([processId]));
    readings.add('Descriptors', readdirSync(`/proc/${processId}/fd`).length);
    readings.add('Threads', readdirSync(`/proc/${processId}/task`).length);
    const heapBytes = product.liveHeapBytes();
    if (heapBytes !== undefined) readings.add('Live heap, MiB', heapBytes / MIB);
    const bytes = { kept: 0, cleaned: 0 };
    for (const { folder, name, size } of filesUnder(product.dataFolder)) {
      bytes[KEPT.test(join(folder, name)) ? 'kept' : 'cleaned'] += size;
      if (name.endsWith('.log') && Number.parseInt(name) > 0) segments.add(`${basename(folder)}/${name}`);
    }
    readings.add('Disk, cleaned, MiB', bytes.cleaned / MIB);
    readings.add('Disk, kept, MiB', bytes.kept / MIB);
  }

  async function keepReading(): Promise<void> {
    for (let period = 0; period < PERIODS; period++) {
      while (soak.elapsedMs < ((period + 1) * soak.lengthMs) / PERIODS) {
        read();
        await soak.pause(INTERVAL_MS);
      }
      console.log(readings.row(period));
    }
    coreShare = cpuMs([processId]) / soak.elapsedMs;
  }

  return {
    done: keepReading(),
    audit: async () =>
      `At least ${segments.size} segments rolled, and the product used ${coreShare.toFixed(2)} of a core. ${readings.judge()}`,
  };
}

/** Files and folders come and go meanwhile. */
function* filesUnder(folder: string): Generator<{ folder: string; name: string; size: number }> {
  try {
    for (const name of readdirSync(folder)) {
      const stats = statSync(join(folder, name), { throwIfNoEntry: false });
      if (stats?.isDirectory()) yield* filesUnder(join(folder, name));
      else if (stats) yield { folder, name, size: stats.size };
    }
  } catch (error) {
    if (errorCodeOf(error) !== 'ENOENT') throw error;
  }
}
