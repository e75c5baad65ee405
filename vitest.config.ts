import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Vitest starts with the largest files. The simulations' are small, and would run alone at the end. */
class SimulationsFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number =>
      moduleId.includes('/test/simulation/') ? 0 : 1;
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    testTimeout: 60_000,
    // The first to need them waits for jars, modules and Kafka's own files.
    hookTimeout: 300_000,
    // Tests with real clients mostly wait for heartbeats and commits, so many can run at once.
    maxConcurrency: 16,
    maxWorkers: Math.max(3, availableParallelism() - 1),
    // A worker loads and compiles the broker once, not once for each file. So `vi.mock` cannot be used.
    isolate: false,
    server: { deps: { external: [/\/\.cache\/simulation\//] } },
    restoreMocks: true,
    unstubEnvs: true,
    sequence: { sequencer: SimulationsFirst },
  },
});
