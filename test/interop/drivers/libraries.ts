import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Program } from '../../support/programs.ts';
import { cachedFolder } from '../../support/reference-kafka/cache.ts';
import { jarFolder } from '../../support/reference-kafka/jars.ts';
import { javaProgramArguments } from '../../support/reference-kafka/java.ts';
import { runOrThrow } from '../../support/reference-kafka/run.ts';
import type { StartSession } from './driver.ts';
import { startKafkajs } from './kafkajs.ts';
import { startKcat } from './kcat.ts';
import { startLineSession } from './line-protocol.ts';
import { startPlatformatic } from './platformatic.ts';
import { pythonPackages } from './python-packages.ts';

export interface Library {
  name: string;
  programs: readonly Program[];
  start: StartSession;
  lacksAdmin?: true;
  /** Whether it has the consumer protocol of KIP-848. */
  hasConsumerProtocol?: true;
  /** Whether it delivers some records twice around a rebalance, as it then also does with Apache Kafka. */
  repeatsRecords?: true;
}

const here = (...path: string[]) => join(import.meta.dirname, ...path);

function java(source: string, pom?: string): Pick<Library, 'programs' | 'start'> {
  return {
    programs: ['java', 'mvn'],
    async start(bootstrap, reports) {
      const jars = pom && (await jarFolder(here(pom)));
      const program = await javaProgramArguments(here(source), {
        jars,
        alongside: [here('java/Lines.java')],
      });
      return startLineSession('java', [...program, bootstrap], reports);
    },
  };
}

function python(script: string): Pick<Library, 'programs' | 'start'> {
  return {
    programs: ['python3'],
    async start(bootstrap, reports) {
      const env = { PYTHONPATH: await pythonPackages() };
      return startLineSession('python3', ['-B', here('python', script), bootstrap], reports, env);
    },
  };
}

export const GO_MODULE = here('go');

const GO_PROGRAM = process.platform === 'win32' ? 'program.exe' : 'program';

/** Builds a Go module into a folder, and gives the program's path. */
export async function buildGo(module: string, folder: string): Promise<string> {
  // Without the optimiser, the first build is much quicker.
  const options = ['-gcflags=all=-N -l -dwarf=false', '-ldflags=-s -w', '-buildvcs=false'];
  // So it is without C, and if the compiler seldom collects garbage.
  const env = { CGO_ENABLED: '0', GOGC: '800' };
  await runOrThrow('go', ['build', '-C', module, ...options, '-o', join(folder, GO_PROGRAM)], '', env);
  return join(folder, GO_PROGRAM);
}

export async function goDrivers(): Promise<string> {
  const sources = readdirSync(GO_MODULE).map((name) => readFileSync(join(GO_MODULE, name), 'utf8'));
  return join(await cachedFolder('go', sources, (folder) => buildGo(GO_MODULE, folder)), GO_PROGRAM);
}

function go(name: string): Pick<Library, 'name' | 'programs' | 'start'> {
  return {
    name,
    programs: ['go'],
    start: async (bootstrap, reports) => startLineSession(await goDrivers(), [name, bootstrap], reports),
  };
}

export const JAVA: Library = { name: 'Java', ...java('java/JavaDriver.java'), hasConsumerProtocol: true };
export const CONFLUENT: Library = {
  name: 'confluent-kafka',
  ...python('confluent.py'),
  hasConsumerProtocol: true,
};
const KAFKAJS: Library = { name: 'kafkajs', programs: [], start: startKafkajs };
const FRANZ_GO: Library = { ...go('franz-go'), hasConsumerProtocol: true };

export const TRANSACTIONAL_LIBRARIES = [JAVA, CONFLUENT, KAFKAJS, FRANZ_GO];

export const LIBRARIES: readonly Library[] = [
  ...TRANSACTIONAL_LIBRARIES,
  { name: 'Spring Kafka', ...java('spring/SpringDriver.java', 'spring/pom.xml') },
  { name: 'kcat', programs: ['kcat'], start: startKcat, lacksAdmin: true },
  {
    name: '@platformatic/kafka',
    programs: [],
    start: startPlatformatic,
    hasConsumerProtocol: true,
    repeatsRecords: true,
  },
  { name: 'kafka-python', ...python('kafka_python.py') },
  { name: 'aiokafka', ...python('aio.py') },
  go('sarama'),
  go('kafka-go'),
];
