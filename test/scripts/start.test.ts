import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hasDisplay } from '../../scripts/support/electron-runtime.mjs';
import { WINDOW_OPENED } from '../../scripts/support/window.mjs';
import { scratchProject } from './scratch-project.ts';

const NO_DISPLAY = { DISPLAY: '', WAYLAND_DISPLAY: '', SSH_CONNECTION: 'remote' };
const OPEN = `console.log(${JSON.stringify(WINDOW_OPENED)});`;
const FALLBACK = 'so Cordwood will serve its UI to your browser.';

describe('preparing', () => {
  test('a fresh clone installs, builds, fetches the runtime and opens; the next start only opens', async () => {
    const project = scratchProject();

    expect(await project.run('start')).toMatchObject({
      code: 0,
      steps: ['install', 'build', 'download', 'window'],
    });
    expect(await project.run('start')).toMatchObject({ code: 0, steps: ['window'] });
  });

  test('a changed or deleted source is built again, and a changed lock file installed again', async () => {
    const project = scratchProject();
    await project.run('start');

    project.write('src/more.js', '');
    expect((await project.run('start')).steps).toEqual(['build', 'window']);
    rmSync(join(project.root, 'src/more.js'));
    expect((await project.run('start')).steps).toEqual(['build', 'window']);
    project.lock('2.0.0');
    expect((await project.run('start')).steps).toEqual(['install', 'build', 'download', 'window']);
  });

  test('a failed install or build stops there, and is tried again', async () => {
    const project = scratchProject();

    const install = await project.run('start', { STUB_INSTALL: 'process.exit(1)' });
    expect(install).toMatchObject({ code: 2, steps: ['install'] });
    expect(install.lines.at(-1)).toBe('The dependencies could not be installed.');

    const build = await project.run('start', { STUB_BUILD: 'process.exit(1)' });
    expect(build.code).toBe(2);
    expect(build.lines.at(-1)).toBe('The build failed.');

    expect((await project.run('start')).steps).toEqual(['build', 'download', 'window']);
  });

  test('too old a Node is told so', async () => {
    const project = scratchProject();
    project.write('package.json', JSON.stringify({ engines: { node: '>=100.2' } }));

    expect(await project.run('start')).toEqual({
      code: 2,
      steps: [],
      lines: [`Cordwood needs Node 100.2 or later, and this is ${process.versions.node}.`],
    });
  });
});

describe('falling back to a browser', () => {
  test('without a display, nothing is downloaded', async () => {
    const { steps, lines } = await scratchProject().run('start', NO_DISPLAY);

    expect(steps).toEqual(['install', 'build', 'browser']);
    expect(lines.at(-1)).toBe(`There is no display, ${FALLBACK}`);
  });

  test('a failed download is told in one line', async () => {
    const { steps, lines } = await scratchProject().run('start', {
      STUB_DOWNLOAD: 'console.error(new TypeError("fetch failed").stack); process.exit(1)',
    });

    expect(steps).toEqual(['install', 'build', 'download', 'browser']);
    expect(lines.slice(-2)).toEqual([
      "Fetching Electron's runtime, which is needed only once…",
      `Electron's runtime could not be fetched (TypeError: fetch failed), ${FALLBACK}`,
    ]);
  });

  test('so is an Electron that dies before its window opens', async () => {
    const { steps, lines } = await scratchProject().run('start', { STUB_WINDOW: 'process.exit(133)' });

    expect(steps.slice(-2)).toEqual(['window', 'browser']);
    expect(lines.at(-1)).toBe(`Electron could not start (exit code 133), ${FALLBACK}`);
  });

  test('--browser asks for it', async () => {
    expect((await scratchProject().run('start', {}, ['--browser'])).steps).toEqual([
      'install',
      'build',
      'browser',
    ]);
  });

  test.each([
    ['linux', {}, false],
    ['linux', { DISPLAY: ':0' }, true],
    ['linux', { WAYLAND_DISPLAY: 'wayland-0' }, true],
    ['darwin', {}, true],
    ['darwin', { SSH_CONNECTION: 'remote' }, false],
    ['win32', {}, true],
  ] as const)('%s with %j has a display: %s', (platform, env, expected) => {
    expect(hasDisplay(platform, env)).toBe(expected);
  });
});

describe('the open window', () => {
  test('a later crash is reported, and starts nothing else', async () => {
    const { code, steps, lines } = await scratchProject().run('start', {
      STUB_WINDOW: `${OPEN} process.exitCode = 9`,
    });

    expect(code).toBe(2);
    expect(steps.at(-1)).toBe('window');
    expect(lines).toContainEqual(expect.stringMatching(/stopped unexpectedly \(exit code 9\).*--browser/));
  });

  test("an editor's ELECTRON_RUN_AS_NODE does not reach it", async () => {
    const { lines } = await scratchProject().run('start', {
      ELECTRON_RUN_AS_NODE: '1',
      STUB_WINDOW: 'console.log(`as node: ${process.env.ELECTRON_RUN_AS_NODE}`)',
    });

    expect(lines.at(-1)).toBe('as node: undefined');
  });

  test.skipIf(process.platform === 'win32')('a signal is passed on, and the stop awaited', async () => {
    const start = scratchProject().launch('start', {
      STUB_WINDOW: `const alive = setInterval(() => {}, 1000);
        process.on('SIGTERM', () => { note('stop'); clearInterval(alive); }); ${OPEN}`,
    });
    await start.waitFor(/is open/);

    expect(await start.stop('SIGTERM')).toBe(0);
    expect((await start.finish()).steps.slice(-2)).toEqual(['window', 'stop']);
  });
});
