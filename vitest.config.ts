import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    testTimeout: 60_000,
    hookTimeout: 120_000,
    // Tests with real clients mostly wait for heartbeats and commits, so many can run at once.
    maxConcurrency: 16,
  },
});
