/**
 * Loaded into each of the product's threads. Resident memory moves by tens of megabytes with the collector's
 * mood, and would hide a small leak. So each thread that lasts writes down now and then what a collection leaves.
 */
import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { threadId } from 'node:worker_threads';

const { SOAK_HEAP_FOLDER = '', SOAK_HEAP_INTERVAL_MS } = process.env;

setInterval(() => {
  // Buffers are freed in the background, and the second collection waits for that.
  globalThis.gc?.();
  globalThis.gc?.();
  const { heapUsed, external } = process.memoryUsage();
  const path = join(SOAK_HEAP_FOLDER, String(threadId));
  writeFileSync(`${path}.new`, String(heapUsed + external));
  renameSync(`${path}.new`, path);
}, Number(SOAK_HEAP_INTERVAL_MS)).unref();
