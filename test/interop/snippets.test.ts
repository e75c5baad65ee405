import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { snippetsFor } from '../../src/renderer/connect/snippets.ts';
import { describeWith, type Program } from '../support/programs.ts';
import { kafkaMainArguments } from '../support/reference-kafka/java.ts';
import type { start } from '../support/reference-kafka/run.ts';
import { startInBackground } from './background.ts';
import { describeGroup } from './coordinator.ts';
import { buildGo, GO_MODULE, goDrivers } from './drivers/libraries.ts';
import { pythonPackages } from './drivers/python-packages.ts';
import { SCENARIO_LIMIT_MS, sharedTarget, until } from './target.ts';

interface Runner {
  programs: Program[];
  /** Gives what starts the code, having built it in `folder` if need be. */
  prepare(code: string, folder: string): Promise<Parameters<typeof start>>;
}

const RUNNERS: Record<string, Runner> = {
  kcat: {
    programs: ['kcat'],
    // So that the signal reaches kcat, as it does from a terminal.
    prepare: async (code) => ['sh', ['-c', code.replace(/^kcat /m, 'exec kcat ')]],
  },
  Node: { programs: [], prepare: async (code) => [process.execPath, ['--input-type=module', '-e', code]] },
  Java: {
    programs: ['java', 'mvn'],
    async prepare(code, folder) {
      writeFileSync(join(folder, 'Hello.java'), code);
      return ['java', await kafkaMainArguments(join(folder, 'Hello.java'))];
    },
  },
  Python: {
    programs: ['python3'],
    prepare: async (code) => ['python3', ['-u', '-c', code], { env: { PYTHONPATH: await pythonPackages() } }],
  },
  Go: {
    programs: ['go'],
    async prepare(code, folder) {
      for (const name of ['go.mod', 'go.sum']) copyFileSync(join(GO_MODULE, name), join(folder, name));
      writeFileSync(join(folder, 'main.go'), code);
      // That leaves franz-go in Go's cache. Two builds at once would each compile it.
      await goDrivers();
      return [await buildGo(folder, folder), []];
    },
  },
};

const target = sharedTarget();

for (const { client } of snippetsFor({ bootstrap: '', topic: '', partition: 0 })) {
  const runner = RUNNERS[client]!;
  const defineTests = () => {
    test('reads its own record, leaves its group on Ctrl+C, and goes on from there', async ({
      onTestFailed,
      onTestFinished,
    }) => {
      const folder = mkdtempSync(join(tmpdir(), 'cordwood-test-'));
      onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
      // The topic does not exist yet, as for somebody who has just started Cordwood.
      const snippets = snippetsFor({ bootstrap: target.bootstrap, topic: client, partition: 0 });
      const command = await runner.prepare(
        snippets.find((snippet) => snippet.client === client)!.code,
        folder,
      );

      for (const offset of [0, 1]) {
        const { output, stop } = startInBackground({ onTestFailed, onTestFinished }, ...command);
        await until(() =>
          expect(output()).toMatch(RegExp(`^0 ${offset} .*greeting.*hello from ${client}`, 'm')),
        );
        await stop('SIGINT');
        expect(output().match(/hello from/g)).toHaveLength(1);
        expect(await describeGroup(target, `hello-${client.toLowerCase()}`)).toMatchObject({
          state: 'Empty',
        });
      }
    });
  };
  describeWith(runner.programs, `the snippet for ${client}`, defineTests, {
    concurrent: true,
    timeout: SCENARIO_LIMIT_MS,
  });
}
