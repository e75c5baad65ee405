import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readDefinitions } from '../../scripts/generate-protocol/definitions.ts';
import { GENERATED_FOLDER, generateFiles } from '../../scripts/generate-protocol/generate.ts';
import { describeWith } from '../support/programs.ts';
import { kafkaJarFolder } from '../support/reference-kafka/jars.ts';

describeWith(['java', 'mvn'], 'the generated codecs', () => {
  test('are what `npm run generate` writes', { timeout: 300_000 }, async () => {
    const fresh = await generateFiles(readDefinitions(await kafkaJarFolder()));
    expect(readdirSync(GENERATED_FOLDER).toSorted()).toEqual([...fresh.keys()].toSorted());
    for (const [fileName, source] of fresh) {
      expect(readFileSync(join(GENERATED_FOLDER, fileName), 'utf8'), fileName).toBe(source);
    }
  });
});
