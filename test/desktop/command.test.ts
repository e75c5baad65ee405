import { execFile, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../scripts/support/project.mjs';
import { WINDOW_OPENED } from '../../scripts/support/window.mjs';
import { installScript, removeScript, stateOf } from '../../src/main/desktop/command/script-file.ts';
import { batchScript, type Launch, shellScript } from '../../src/main/desktop/command/script.ts';
import { shellQuote } from '../../src/main/system/shell-quote.ts';
import { forkStandIn } from '../support/electron/host.ts';
import { watchChild } from '../support/launch/child.ts';
import { PRODUCT_ENV } from '../support/product-env.ts';
import { fingerprint, scratchFolder } from '../support/scratch.ts';

const AWKWARD = `it's "my" $HOME \`id\` %s \\n é`;
const ARGS = ['two words', AWKWARD, '', '--help', '--'];
const inShell = (command: string) => promisify(execFile)('/bin/sh', ['-c', command]);

function run(script: string) {
  const { status, stdout, stderr } = spawnSync(script, ARGS, { encoding: 'utf8', env: PRODUCT_ENV });
  return { status, stdout, stderr };
}

/** A folder with an awkward name, and in it a CLI that prints what it was given. */
function makeApp() {
  const folder = join(scratchFolder(), AWKWARD.replace('\\', ''));
  mkdirSync(folder);
  writeFileSync(
    join(folder, 'cli.mjs'),
    'console.log(JSON.stringify([process.env.ELECTRON_RUN_AS_NODE, ...process.argv.slice(2)])); process.exitCode = 7;',
  );
  return folder;
}

async function install(launch: Launch) {
  const path = join(scratchFolder(), 'cordwood');
  await installScript({ path, text: shellScript(launch) });
  return path;
}

describe.skipIf(process.platform === 'win32')('the shell script', () => {
  const ECHO = { status: 7, stdout: `${JSON.stringify(['1', ...ARGS])}\n` };

  test('hands paths, arguments and the exit code on as they are', async () => {
    const app = makeApp();
    symlinkSync(process.execPath, join(app, 'runtime'));

    expect(run(await install({ runtime: join(app, 'runtime'), cli: join(app, 'cli.mjs') }))).toMatchObject(
      ECHO,
    );
  });

  test("finds an AppImage's mount point anew, and gets past its launcher's --no-sandbox", async () => {
    const app = makeApp();
    const appImage = join(app, 'Cordwood.AppImage');
    const launcher = `#!/bin/sh
      export APPDIR="$0.mount$$"
      ln -s . "$APPDIR"
      case " $* " in *" --no-sandbox "*) ;; *) set -- --no-sandbox "$@" ;; esac
      exec ${shellQuote(process.execPath)} "$@"`;
    writeFileSync(appImage, launcher, { mode: 0o755 });

    expect(run(await install({ appImage, cli: 'cli.mjs' }))).toMatchObject(ECHO);
  });

  test('says so when the app has gone', async () => {
    const script = await install({ runtime: join(scratchFolder(), 'gone'), cli: 'cli.js' });

    expect(run(script)).toMatchObject({ status: 2, stderr: expect.stringContaining('moved or removed') });
  });

  test('follows an AppImage that was moved, at its next start', async () => {
    const home = scratchFolder();
    const path = join(home, 'bin', 'cordwood');
    const scriptFor = (name: string) => shellScript({ appImage: join(home, name), cli: 'out/main/cli.js' });
    writeFileSync(join(home, 'settings.json'), '{"port":0}');
    await installScript({ path, text: scriptFor('old') });

    const env = { APPIMAGE: join(home, 'new'), APPDIR: ROOT };
    const main = watchChild(forkStandIn(home, { platform: 'linux', env }));
    onTestFinished(() => main.stop().then(() => {}));
    await main.waitFor(new RegExp(WINDOW_OPENED));

    expect(readFileSync(path, 'utf8')).toBe(scriptFor('new'));
  });

  test('stays with another copy that is still there', async () => {
    const home = scratchFolder();
    const [path, runtime] = [join(home, 'bin', 'cordwood'), join(home, "it's installed")];
    const text = shellScript({ runtime, cli: 'cli.js' });
    writeFileSync(runtime, '');
    writeFileSync(join(home, 'settings.json'), '{"port":0}');
    await installScript({ path, text });

    const env = { APPIMAGE: join(home, 'new'), APPDIR: ROOT };
    const main = watchChild(forkStandIn(home, { platform: 'linux', env }));
    onTestFinished(() => main.stop().then(() => {}));
    await main.waitFor(new RegExp(WINDOW_OPENED));

    expect(readFileSync(path, 'utf8')).toBe(text);
  });

  describe.each([
    ['by this user', undefined],
    ["through an administrator's shell", inShell],
  ])('written %s', (_how, elevate) => {
    const fileAt = (path: string, runtime = AWKWARD) => ({
      path,
      text: shellScript({ runtime, cli: 'cli.js' }),
      elevate,
    });

    test('is installed, replaced and removed', async () => {
      const folder = join(scratchFolder(), AWKWARD);
      const [first, second] = [fileAt(join(folder, 'cordwood')), fileAt(join(folder, 'cordwood'), 'newer')];
      expect(stateOf(first)).toBe('absent');

      await installScript(first);
      expect([stateOf(first), stateOf(second), run(first.path).status]).toEqual(['installed', 'outdated', 2]);
      await installScript(second);
      expect(stateOf(second)).toBe('installed');
      await removeScript(second);

      expect(readdirSync(folder)).toEqual([]);
    });

    test("never touches somebody else's file, folder or link", async () => {
      const [folder, links] = [scratchFolder(), scratchFolder()];
      writeFileSync(join(folder, 'file'), '#!/bin/sh\n# Mine\n');
      mkdirSync(join(folder, 'folder'));
      symlinkSync(join(links, 'nowhere'), join(links, 'link'));
      const before = fingerprint(folder);

      for (const path of [join(folder, 'file'), join(folder, 'folder'), join(links, 'link')]) {
        await expect(installScript(fileAt(path))).rejects.toThrow('left alone');
        await expect(removeScript(fileAt(path))).rejects.toThrow('left alone');
      }

      expect(fingerprint(folder)).toEqual(before);
      expect([readdirSync(links), existsSync(join(links, 'nowhere'))]).toEqual([['link'], false]);
    });
  });
});

describe('the batch file', () => {
  const LOCAL = String.raw`C:\Users\Zoë & Co\AppData\Local`;
  const linesFor = (folder: string) =>
    batchScript({ runtime: `${folder}\\Cordwood.exe`, cli: `${folder}\\cli.js` }, LOCAL).split('\r\n');

  test("leaves the user's name to Windows, and so needs no code page", () => {
    const lines = linesFor(`${LOCAL}\\Programs\\cordwood`);

    expect(lines).toContain(String.raw`set "CORDWOOD_APP=%LOCALAPPDATA%\Programs\cordwood\Cordwood.exe"`);
    expect(lines.join()).not.toMatch(/chcp|Zoë/);
  });

  test('keeps any other path as text, and puts the code page back', () => {
    const lines = linesFor(String.raw`D:\100% größer & mehr!`);
    const at = lines.indexOf(String.raw`set "CORDWOOD_APP=D:\100%% größer & mehr!\Cordwood.exe"`);

    expect([lines[at - 1], lines[at + 2]]).toEqual(['chcp 65001 >nul', 'chcp %CORDWOOD_PAGE% >nul']);
  });

  test('is known again as ours', async () => {
    const file = { path: join(scratchFolder(), 'cordwood.cmd'), text: linesFor('C:').join('\r\n') };
    await installScript(file);

    expect(stateOf({ ...file, text: 'newer' })).toBe('outdated');
  });
});
