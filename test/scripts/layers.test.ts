import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/support/project.mjs';
import { scratchFolder } from './scratch-project.ts';

const SOUND = {
  'node_modules/electron/index.js': '',
  'src/shared/api/calls.ts': 'export const calls = {}; export type Api = object;',
  'src/main/log/log.ts': "import '../../shared/api/calls.ts';",
  'src/main/broker/broker.ts': "import '../log/log.ts';",
  'src/main/desktop/window.ts': "import 'electron'; import '../broker/broker.ts';",
  'src/renderer/api.ts': "import type { Api } from '../shared/api/calls.ts';",
};

function checkLayers(files: Record<string, string>) {
  const options = { cwd: scratchFolder(files).root, encoding: 'utf8' } as const;
  return spawnSync(process.execPath, [join(ROOT, 'scripts/check-layers.mjs')], options);
}

test('imports that point down pass', () => {
  expect(checkLayers(SOUND)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('no dependency violations'),
  });
});

test('each kind of stray import is found', () => {
  const planted = [
    ['log-imports-down', 'src/main/log/up.ts', "import '../broker/broker.ts';"],
    ['own-runtime', 'src/shared/leak.ts', "import '../main/log/log.ts';"],
    ['own-runtime', 'src/renderer/leak.ts', "import '../main/log/log.ts';"],
    ['no-node-in-the-page', 'src/renderer/disk.ts', "import 'node:fs';"],
    ['calls-as-types', 'src/renderer/schemas.ts', "import { calls } from '../shared/api/calls.ts';"],
    ['headless', 'src/main/library.ts', "import './desktop/window.ts';"],
    ['known-layer', 'src/main/browser.ts', "import './helpers/any.ts';"],
    ['no-cycles', 'src/main/log/a.ts', "import './b.ts';"],
    ['resolvable', 'src/main/log/lost.ts', "import './missing.ts';"],
  ] as const;

  const { status, stdout } = checkLayers({
    ...SOUND,
    'src/main/log/b.ts': "import './a.ts';",
    'src/main/helpers/any.ts': '',
    ...Object.fromEntries(planted.map(([, file, source]) => [file, source])),
  });

  expect(status).toBe(1);
  for (const [rule, file] of planted) expect(stdout).toContain(`${rule}: ${file}`);
});

test('finding no modules is a failure', () => {
  expect(checkLayers({ 'src/notes.txt': '' })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no modules'),
  });
});
