import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cachedFolder } from './cache.ts';
import { runOrThrow } from './run.ts';

const POM = join(import.meta.dirname, '../../interop/kafka/pom.xml');

/** The folder of the reference Kafka's jars, which Maven fills on first use. */
export function kafkaJarFolder(): Promise<string> {
  return cachedFolder('libs', [readFileSync(POM, 'utf8')], (folder) =>
    runOrThrow('mvn', ['-q', '-B', '-f', POM, 'dependency:copy-dependencies', `-DoutputDirectory=${folder}`]),
  );
}
