import { readFileSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { cachedFolder } from './cache.ts';
import { kafkaJarFolder } from './jars.ts';
import { run, runOrThrow, type Outcome } from './run.ts';

/** These JVMs live for seconds, so a quick start matters more than peak speed. */
export const QUICK_START = [
  '-XX:TieredStopAtLevel=1',
  '-XX:+UseSerialGC',
  '-XX:+UnlockDiagnosticVMOptions',
  '-XX:-BytecodeVerificationRemote',
  '-Xmx512m',
  '-Dfile.encoding=UTF-8',
];

/** The arguments of `java` that run one of Kafka's main classes, with the jars of further folders at hand. */
export async function kafkaMainArguments(mainClass: string, ...jarFolders: string[]): Promise<string[]> {
  const classPath = [await kafkaJarFolder(), ...jarFolders].map((folder) => join(folder, '*'));
  return [...QUICK_START, '-cp', classPath.join(delimiter), mainClass];
}

/**
 * The arguments of `java` that run a program of ours, compiled once against Kafka's jars or those in `jars`.
 * `alongside` are the other source files that it needs.
 */
export async function javaProgramArguments(
  sourceFile: string,
  { jars, alongside = [] }: { jars?: string; alongside?: readonly string[] } = {},
): Promise<string[]> {
  const classPath = join(jars ?? (await kafkaJarFolder()), '*');
  const sources = [sourceFile, ...alongside];
  const inputs = [classPath, ...sources.map((file) => readFileSync(file, 'utf8'))];
  const classes = await cachedFolder('classes', inputs, (folder) =>
    runOrThrow('javac', [
      ...QUICK_START.map((option) => `-J${option}`),
      '-proc:none',
      '-encoding',
      'UTF-8',
      '-cp',
      classPath,
      '-d',
      folder,
      ...sources,
    ]),
  );
  return [...QUICK_START, '-cp', classes + delimiter + classPath, basename(sourceFile, '.java')];
}

/** Runs what a script in Kafka's `bin` would, such as `org.apache.kafka.tools.TopicCommand`. */
export async function runKafkaTool(mainClass: string, args: readonly string[], input = ''): Promise<Outcome> {
  const outcome = await run('java', [...(await kafkaMainArguments(mainClass)), ...args], input);
  return { ...outcome, stderr: withoutLoggingNotice(outcome.stderr) };
}

/** The jars include no logging back end, and SLF4J says so at every start. */
export function withoutLoggingNotice(stderr: string): string {
  return stderr.replace(/^SLF4J: .*\r?\n/gm, '');
}
