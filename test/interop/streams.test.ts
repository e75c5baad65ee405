import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFailed, onTestFinished } from 'vitest';
import { describeWith } from '../support/programs.ts';
import { jarFolder } from '../support/reference-kafka/jars.ts';
import { javaProgramArguments } from '../support/reference-kafka/java.ts';
import { scratchFolder } from '../support/scratch.ts';
import { serve } from '../support/serve.ts';
import { startInBackground } from './background.ts';
import { clientTest } from './client-test.ts';
import type { Driver } from './drivers/driver.ts';
import { JAVA } from './drivers/libraries.ts';
import { applyFault } from './faults.ts';
import { SCENARIO_LIMIT_MS, until } from './target.ts';

const WORDS = ['alder', 'ash', 'beech', 'birch', 'cedar', 'elm', 'fir', 'larch', 'maple', 'oak', 'pine'];
const FEED_INTERVAL_MS = 20;

/** Starts an instance with no local state, which it must therefore restore from the changelog. */
async function startWordCount(bootstrap: string) {
  const jars = await jarFolder(join(import.meta.dirname, 'streams/pom.xml'));
  const program = await javaProgramArguments(join(import.meta.dirname, 'streams/WordCount.java'), { jars });
  const folder = scratchFolder();
  // RocksDB unpacks its library into the temporary folder, and a killed JVM leaves it there.
  const options = [`-Djava.io.tmpdir=${folder}`, '-Dorg.slf4j.simpleLogger.defaultLogLevel=warn'];
  const args = [...options, ...program, bootstrap, join(folder, 'state')];
  return startInBackground({ onTestFailed, onTestFinished }, 'java', args);
}

/** Produces lines of words until it is stopped, and counts them itself. */
function feed(producer: Driver) {
  const totals: Record<string, number> = {};
  let isStopped = false;
  const feeding = (async () => {
    for (let line = 0; !isStopped; line++) {
      const words = [1, 2, 3, 5].map((step) => WORDS[(line * step) % WORDS.length]!);
      await producer.produce('lines', [words.join('-')]);
      for (const word of words) totals[word] = (totals[word] ?? 0) + 1;
      await setTimeout(FEED_INTERVAL_MS);
    }
  })();
  const stop = () => {
    isStopped = true;
    return feeding;
  };
  onTestFinished(() => void stop().catch(() => {}));
  return { totals, stop };
}

function countsRead({ records }: Driver) {
  return records.map(({ value }) => value.split('=')).map(([word, count]) => [word!, Number(count)] as const);
}

function defineTests() {
  clientTest(
    'a word count is exact while each broker crashes, and then the application',
    async ({ drive }) => {
      const cluster = await serve({ args: ['--topic', 'lines:3', '--topic', 'counts:3'] });
      onTestFinished(async () => expect(await cluster.stop()).toBe(0));
      const driver = await drive(JAVA, cluster);
      await driver.join('reader', 'counts', { 'isolation.level': 'read_committed' });
      const latest = () => Object.fromEntries(countsRead(driver));
      const first = await startWordCount(cluster.bootstrap);
      const feeder = feed(driver);

      /** Waits for counts of lines that are yet to be produced, so transactions are under way at each fault. */
      const untilCounting = () => {
        const before = { ...feeder.totals };
        return until(() =>
          expect(WORDS.filter((word) => !(latest()[word]! > (before[word] ?? 0)))).toEqual([]),
        );
      };
      for (const { id } of [...cluster.brokers, ...cluster.brokers]) {
        await untilCounting();
        await applyFault(cluster, 'crash', id);
        await untilCounting();
        await applyFault(cluster, 'start', id);
      }
      expect(first.hasExited()).toBe(false);
      await first.stop('SIGKILL');
      await startWordCount(cluster.bootstrap);
      await untilCounting();
      await feeder.stop();

      // These lines end every partition of the input. Their last words show that all before has been counted.
      const last = Array.from({ length: 40 }, (_, index) => `${WORDS.join('-')}-end${index}`);
      await driver.produce('lines', last);
      for (const word of last.flatMap((line) => line.split('-'))) {
        feeder.totals[word] = (feeder.totals[word] ?? 0) + 1;
      }
      await until(() => expect(latest()).toEqual(feeder.totals));
      for (const word of WORDS) {
        const counts = countsRead(driver).flatMap(([counted, count]) => (counted === word ? [count] : []));
        expect(counts, `The counts of ${word} only rise`).toEqual([...new Set(counts)].sort((a, b) => a - b));
      }
      expect(driver.failures).toEqual([]);
    },
  );
}

describeWith(JAVA.programs, 'Kafka Streams with exactly_once_v2', defineTests, {
  timeout: SCENARIO_LIMIT_MS,
});
