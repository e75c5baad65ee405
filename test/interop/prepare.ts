/**
 * Fetches and builds what the clients need, which the first test to ask would otherwise do while its worker
 * waits. `.ci/run` runs this beside the checks.
 */
import { join } from 'node:path';
import { classArchiveOptions } from '../support/reference-kafka/class-archive.ts';
import { jarFolder, kafkaJarFolder } from '../support/reference-kafka/jars.ts';
import { goDrivers } from './drivers/libraries.ts';
import { pythonPackages } from './drivers/python-packages.ts';

await Promise.all([
  kafkaJarFolder().then(classArchiveOptions),
  ...['drivers/spring/pom.xml', 'streams/pom.xml'].map((pom) => jarFolder(join(import.meta.dirname, pom))),
  goDrivers(),
  pythonPackages(),
  pythonPackages(join(import.meta.dirname, 'serialisers/requirements.txt')),
]);
