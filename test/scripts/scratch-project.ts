import { spawn } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ROOT } from '../../scripts/support/project.mjs';
import { watchChild } from '../support/launch/child.ts';
import { PRODUCT_ENV } from '../support/product-env.ts';

/** A temporary folder of files that goes when the test ends. Its name has a space, as users' folders do. */
export function scratchFolder(files: Record<string, string>) {
  const root = mkdtempSync(join(tmpdir(), 'cordwood scratch-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const write = (name: string, content: string) => {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  return { root, write };
}

const NOTE = `import fs from 'node:fs'; const note = (step) => fs.appendFileSync('steps', step + '\\n');`;

/** Each stub notes that it ran, then does what the environment variable of its name says. */
const step = (name: string, usually = '') =>
  `${NOTE} note('${name}'); eval(process.env.STUB_${name.toUpperCase()} ?? ${JSON.stringify(usually)});`;

const STUBS = {
  // The "runtime" is Node itself, which runs a folder's `main` just as Electron does.
  electron: {
    command: 'install-electron',
    source: step(
      'download',
      `fs.mkdirSync('node_modules/electron/dist');
       fs.symlinkSync(process.execPath, 'node_modules/electron/dist/electron.exe');
       fs.writeFileSync('node_modules/electron/path.txt', 'electron.exe');`,
    ),
  },
  'electron-vite': {
    command: 'electron-vite',
    source: step(
      'build',
      `fs.rmSync('out', { recursive: true, force: true }); fs.cpSync('src', 'out/main', { recursive: true });`,
    ),
  },
  vitest: { command: 'vitest', source: step('vitest') },
  '@playwright/test': { command: 'playwright', source: step('playwright') },
};

/** A fresh clone in small: our real scripts and the real npm, with a local stub for each package. */
export function scratchProject() {
  const devDependencies = Object.fromEntries(Object.keys(STUBS).map((name) => [name, `file:stubs/${name}`]));
  const { root, write } = scratchFolder({
    'package.json': JSON.stringify({
      type: 'module',
      engines: { node: '>=20.19' },
      main: 'out/main/main.js',
      bin: { cordwood: 'out/main/cli.js' },
      scripts: { postinstall: 'node install.js' },
      devDependencies,
    }),
    // Copies the stubs into node_modules, where links would always look up to date.
    '.npmrc': 'install-links=true',
    'install.js': step('install'),
    'src/main.js': step('window'),
    'src/browser.js': step('browser'),
    'src/cli.js': '',
  });
  cpSync(join(ROOT, 'scripts'), join(root, 'scripts'), { recursive: true });

  function lock(version: string) {
    const packages: Record<string, object> = { '': { devDependencies } };
    for (const [name, { command, source }] of Object.entries(STUBS)) {
      const manifest = { name, version, type: 'module', bin: { [command]: 'run.js' } };
      write(`stubs/${name}/package.json`, JSON.stringify(manifest));
      write(`stubs/${name}/run.js`, source);
      packages[`node_modules/${name}`] = { version, resolved: `file:stubs/${name}`, dev: true };
    }
    write('package-lock.json', JSON.stringify({ lockfileVersion: 3, packages }));
  }
  lock('1.0.0');

  function launch(script: string, env: NodeJS.ProcessEnv = {}, args: string[] = []) {
    write('steps', '');
    const desktop = { DISPLAY: ':stub', SSH_CONNECTION: '', CORDWOOD_REQUIRE_PROGRAMS: '' };
    const options = {
      cwd: root,
      env: {
        ...PRODUCT_ENV,
        npm_config_offline: 'true',
        npm_config_cache: join(root, '.npm'),
        ...desktop,
        ...env,
      },
    };
    const child = watchChild(spawn(process.execPath, [`scripts/${script}.mjs`, ...args], options));
    const finish = async () => ({
      code: await child.exited,
      steps: readFileSync(join(root, 'steps'), 'utf8').split('\n').slice(0, -1),
      lines: child.output().trimEnd().split(/\r?\n/),
    });
    return { ...child, finish };
  }

  return { root, write, lock, launch, run: (...args: Parameters<typeof launch>) => launch(...args).finish() };
}
