import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    testTimeout: 60_000,
    // The first to need them waits for jars, modules and Kafka's own files.
    hookTimeout: 300_000,
    // Tests with real clients mostly wait for heartbeats and commits, so many can run at once.
    maxConcurrency: 16,
    maxWorkers: Math.max(3, availableParallelism() - 1),
  },
});
