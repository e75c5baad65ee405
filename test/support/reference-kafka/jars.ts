import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cachedFolder } from './cache.ts';
import { runOrThrow } from './run.ts';

const KAFKA_POM = join(import.meta.dirname, '../../interop/kafka/pom.xml');

/** The folder of the jars that a POM names, which Maven fills on first use. */
export function jarFolder(pom: string): Promise<string> {
  return cachedFolder('libs', [readFileSync(pom, 'utf8')], (folder) =>
    runOrThrow('mvn', ['-q', '-B', '-f', pom, 'dependency:copy-dependencies', `-DoutputDirectory=${folder}`]),
  );
}

export function kafkaJarFolder(): Promise<string> {
  return jarFolder(KAFKA_POM);
}
