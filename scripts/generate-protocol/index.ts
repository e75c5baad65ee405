/** Rewrites src/main/protocol/generated from the reference Kafka's jars. Needs Maven the first time. */
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { kafkaJarFolder } from '../../test/support/reference-kafka/jars.ts';
import { readDefinitions } from './definitions.ts';
import { GENERATED_FOLDER, generateFiles } from './generate.ts';

const files = await generateFiles(readDefinitions(await kafkaJarFolder()));
rmSync(GENERATED_FOLDER, { recursive: true, force: true });
mkdirSync(GENERATED_FOLDER);
for (const [fileName, source] of files) writeFileSync(join(GENERATED_FOLDER, fileName), source);
process.stdout.write(`Wrote ${files.size} files to ${GENERATED_FOLDER}\n`);
