import { readFileSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { cachedFolder } from './cache.ts';
import { kafkaJarFolder } from './jars.ts';
import { run, runOrThrow, type Outcome } from './run.ts';

/** These JVMs live for seconds, so a quick start matters more than peak speed. */
const QUICK_START = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-Xmx512m', '-Dfile.encoding=UTF-8'];

async function kafkaClassPath(): Promise<string> {
  return join(await kafkaJarFolder(), '*');
}

/** The arguments of `java` that run one of Kafka's main classes. */
export async function kafkaMainArguments(mainClass: string): Promise<string[]> {
  return [...QUICK_START, '-cp', await kafkaClassPath(), mainClass];
}

/** The arguments of `java` that run a one-file program of ours, compiled once against Kafka's jars. */
export async function javaProgramArguments(sourceFile: string): Promise<string[]> {
  const classPath = await kafkaClassPath();
  const classes = await cachedFolder('classes', [classPath, readFileSync(sourceFile, 'utf8')], (folder) =>
    runOrThrow('javac', ['-proc:none', '-encoding', 'UTF-8', '-cp', classPath, '-d', folder, sourceFile]),
  );
  return [...QUICK_START, '-cp', classes + delimiter + classPath, basename(sourceFile, '.java')];
}

/** Runs what a script in Kafka's `bin` would, such as `org.apache.kafka.tools.TopicCommand`. */
export async function runKafkaTool(mainClass: string, args: readonly string[]): Promise<Outcome> {
  const outcome = await run('java', [...(await kafkaMainArguments(mainClass)), ...args]);
  return { ...outcome, stderr: withoutLoggingNotice(outcome.stderr) };
}

/** The jars include no logging back end, and SLF4J says so at every start. */
export function withoutLoggingNotice(stderr: string): string {
  return stderr.replace(/^SLF4J: .*\r?\n/gm, '');
}
