/** Main's answers to what only the stand-in can stage: other senders, other systems, failures. */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { WINDOW_OPENED } from '../../scripts/support/window.mjs';
import { MESSAGE_CHANNEL } from '../../src/shared/bridge.ts';
import { forkStandIn, type SenderFrame, type StandIn } from '../support/electron/host.ts';
import { watchChild } from '../support/launch/child.ts';
import { cause, open } from './broker-steps.ts';
import { test as base, expect } from './fixtures.ts';
import { button, createTopic } from './steps.ts';

const BOOTSTRAP = /127\.0\.0\.1:\d+/;
const OWN_FRAME = { url: 'cordwood://app/#/topics', parent: null };

const test = base.extend<{ standIn: StandIn; stoppedCleanly: () => boolean }>({
  async standIn({ cordwood, page }, provide) {
    await expect(page.getByText(BOOTSTRAP).first()).toBeVisible();
    await provide(cordwood.standIn!);
  },
  stoppedCleanly: ({ cordwood }, provide) =>
    provide(() => existsSync(join(cordwood.dataFolder, 'broker-0', '.kafka_cleanshutdown'))),
});

function askStatus({ controls }: StandIn, frame: SenderFrame | null, id: string) {
  return controls.sendToMain(frame, MESSAGE_CHANNEL, [{ t: 'q', i: id, m: 'cluster.status', a: [{}] }]);
}

function answeredIds({ sent }: StandIn) {
  return sent.map((message) => (message as { i?: string }).i);
}

test('the window is sandboxed, isolated and large enough, and downloads nothing', async ({ standIn }) => {
  const [window] = await standIn.controls.windows();

  expect(window?.options).toMatchObject({
    width: 1360,
    height: 860,
    minWidth: 1024,
    minHeight: 680,
    backgroundColor: '#ffffff',
    webPreferences: { sandbox: true, contextIsolation: true, nodeIntegration: false },
  });
  expect(await standIn.controls.dictionaries()).toEqual([]);
});

test('a right click offers to copy a selection and to edit a field', async ({ standIn: { controls } }) => {
  const editFlags = { canCut: false, canCopy: true, canPaste: true, canSelectAll: true };
  const rightClick = (isEditable: boolean, selectionText: string) =>
    controls.emitOnContents('context-menu', { isEditable, selectionText, editFlags, x: 1, y: 1 });

  await rightClick(false, '');
  await rightClick(false, 'msg-2490');
  await rightClick(true, '');

  const offered = (await controls.popups()).map((items) => items.filter(({ enabled }) => enabled));
  expect(offered.map((items) => items.map(({ role }) => role))).toEqual([
    ['copy'],
    ['copy', 'paste', 'selectAll'],
  ]);
});

test('main prints the line that `npm start` waits for', async ({ cordwood }) => {
  await expect.poll(cordwood.output).toContain(WINDOW_OPENED);
});

test('only our own page, in the top frame, is heard', async ({ standIn }) => {
  const strangers = {
    site: { url: 'https://example.test/', parent: null },
    lookalike: { url: 'cordwood://app.example.test/', parent: null },
    subframe: { url: OWN_FRAME.url, parent: {} },
    gone: null,
  };

  for (const [id, frame] of Object.entries(strangers)) await askStatus(standIn, frame, id);
  await askStatus(standIn, OWN_FRAME, 'own');

  await expect.poll(() => answeredIds(standIn)).toContain('own');
  expect(answeredIds(standIn).filter((id) => id && id in strangers)).toEqual([]);
});

test('junk from the page does not stop main', async ({ standIn }) => {
  for (const junk of [undefined, null, 7n, 'text', [], { t: 'q' }, { t: 'q', i: 'x', m: 'cluster.status' }]) {
    await standIn.controls.sendToMain(OWN_FRAME, MESSAGE_CHANNEL, [junk]);
  }
  await askStatus(standIn, OWN_FRAME, 'after');

  await expect.poll(() => answeredIds(standIn)).toContain('after');
});

test('the page cannot leave, or open another window', async ({ standIn: { controls } }) => {
  expect(await controls.mayNavigate('cordwood://app/#/topics')).toBe(true);
  for (const url of ['https://example.test/', 'file:///dropped.html', 'cordwood://app/other.html']) {
    expect(await controls.mayNavigate(url), url).toBe(false);
    expect(await controls.mayOpenWindow(url), url).toBe(false);
  }
});

test('the page may write to the clipboard and do nothing else', async ({ standIn: { controls } }) => {
  expect(await controls.askPermission('clipboard-sanitized-write')).toEqual({
    checked: true,
    requested: true,
  });
  for (const name of ['clipboard-read', 'media', 'geolocation', 'notifications', 'openExternal']) {
    expect(await controls.askPermission(name), name).toEqual({ checked: false, requested: false });
  }
});

test('the scheme serves the page under a CSP, and not main beside it', async ({ standIn: { controls } }) => {
  const page = await controls.fetch('cordwood://app/');

  expect(page.headers['content-security-policy']).toContain("default-src 'self'");
  expect((await controls.fetch('cordwood://app/..%2Fmain%2Fmain.js')).status).toBe(404);
});

test('a second launch ends at once, and the first comes to the front', async ({ cordwood, standIn }) => {
  await standIn.controls.minimizeWindow();

  const second = watchChild(forkStandIn(cordwood.home));
  expect(await second.exited).toBe(0);
  expect(second.output()).toContain('Cordwood is already running.');
  expect(second.output()).not.toContain(WINDOW_OPENED);

  await standIn.controls.emitOnApp('second-instance');
  expect(await standIn.controls.windows()).toMatchObject([{ minimized: false, focused: true }]);
});

test('on Linux, closing the window quits', async ({ standIn, stoppedCleanly }) => {
  await standIn.controls.setPlatform('linux');

  await standIn.controls.closeWindow();

  expect(await standIn.exited).toBe(0);
  expect(stoppedCleanly()).toBe(true);
});

test('on macOS the cluster outlives the window, and the dock reopens one', async ({ page, standIn }) => {
  const { controls } = standIn;
  const address = BOOTSTRAP.exec(await page.getByText(BOOTSTRAP).first().innerText())![0];
  await controls.setPlatform('darwin');
  await controls.closeWindow();
  await controls.setDarkTheme();

  const opening = page.context().waitForEvent('page');
  await controls.emitOnApp('activate');
  await controls.emitOnApp('activate');

  await expect((await opening).getByText(address).first()).toBeVisible();
  expect(await controls.windows()).toMatchObject([{ options: { backgroundColor: '#191816' } }]);
});

for (const signal of ['SIGINT', 'SIGTERM'] as const) {
  test(`${signal} stops the cluster cleanly`, async ({ standIn, stoppedCleanly }) => {
    test.skip(process.platform === 'win32', 'Windows has no signals between processes.');

    standIn.kill(signal);

    expect(await standIn.exited).toBe(0);
    expect(stoppedCleanly()).toBe(true);
  });
}

test('a second quit does not cut the stop short', async ({ cordwood, standIn, stoppedCleanly }) => {
  void standIn.controls.quit();

  expect(await cordwood.stop()).toBe(0);
  expect(stoppedCleanly()).toBe(true);
});

test('failures that would leave a blank window are logged, and a reload is offered', async ({
  page,
  home,
  standIn,
}) => {
  const { controls } = standIn;
  await controls.emitOnContents('did-fail-load', -3, 'ERR_ABORTED', 'cordwood://app/');
  await controls.emitOnContents('render-process-gone', { reason: 'oom', exitCode: 9 });
  await controls.emitOnContents('preload-error', 'index.cjs', new Error('no such module'));
  await controls.emitOnContents('did-fail-load', -6, 'ERR_FILE_NOT_FOUND', 'cordwood://app/');

  expect(readFileSync(join(home, 'logs/cordwood.log'), 'utf8')).toMatch(
    /is starting[^]*brokers are ready[^]*oom, exit code 9[^]*no such module[^]*ERR_FILE_NOT_FOUND/,
  );
  expect(await controls.messageBoxes()).toMatchObject([{ detail: expect.stringContaining('oom') }]);
  const loaded = page.waitForEvent('load');
  await controls.pressInMessageBox('Reload');
  await loaded;
  await expect(page.getByText(BOOTSTRAP).first()).toBeVisible();
});

test('the tray follows the cluster, through the death of its thread and a restart', async ({
  page,
  standIn,
  stoppedCleanly,
}) => {
  const { controls } = standIn;
  const firstItems = async () => (await controls.tray()).items.slice(0, 2);
  await createTopic(page, 'kept');
  await open(page, 'Brokers');
  await cause(page, 2, 'Stop');
  await expect
    .poll(firstItems)
    .toMatchObject([{ label: expect.stringMatching(/^2 of 3 brokers up/) }, { enabled: true }]);

  await controls.endWorkers();
  await expect(page.getByRole('alert')).toContainText('The cluster worker stopped unexpectedly: it exited');
  await expect.poll(firstItems).toMatchObject([{ label: 'Not running' }, { enabled: false }]);

  await button(page, 'Restart the cluster').click();
  await expect(page.getByRole('navigation').getByRole('link', { name: /^kept/ })).toBeVisible();
  await expect
    .poll(firstItems)
    .toMatchObject([{ label: expect.stringMatching(/^Running on/) }, { enabled: true }]);
  await controls.clickTray('Copy Bootstrap Address');
  await expect
    .poll(() => controls.clipboardText())
    .toContain(await page.getByText(BOOTSTRAP).first().innerText());

  await controls.clickTray('Quit Cordwood');
  expect(await standIn.exited).toBe(0);
  expect(stoppedCleanly()).toBe(true);
});

test('the menus lead to screens and files, and Settings uses the dialog and the theme of the system', async ({
  page,
  cordwood,
  standIn: { controls },
}) => {
  const title = page.getByRole('heading', { level: 1 });
  for (const item of ['Consumer Groups', 'Search', 'Settings…']) {
    await controls.clickMenu(item);
    await expect(title).toHaveText(new RegExp(item.replace('…', ''), 'i'));
  }
  await controls.clickMenu('Back');
  await expect(title).toHaveText('Search');
  await controls.clickMenu('Forward');

  await button(page, 'Reveal in file manager').click();
  await expect.poll(() => controls.revealed()).toEqual([cordwood.dataFolder]);
  await controls.clickMenu('Reveal Log File');
  expect((await controls.revealed())[1]).toBe(join(cordwood.home, 'logs/cordwood.log'));

  await controls.willChoose(cordwood.home);
  await button(page, 'Choose…').click();
  await expect(page.getByRole('textbox', { name: 'Data folder' })).toHaveValue(cordwood.home);
  expect(await controls.dialogs()).toMatchObject([{ properties: ['openDirectory', 'createDirectory'] }]);

  await page.getByRole('radio', { name: 'Dark' }).check();
  await expect.poll(() => controls.themeSource()).toBe('dark');
});

test('on Windows the tray outlives the window, which comes back where it was', async ({
  page,
  standIn: { controls },
}) => {
  const bounds = { x: -1500, y: 40, width: 1200, height: 700 };
  await controls.setPlatform('win32');
  await controls.setWorkAreas([0, -1920].map((x) => ({ x, y: 0, width: 1920, height: 1080 })));
  await controls.moveWindow(bounds, true);
  await controls.closeWindow();

  const opening = page.context().waitForEvent('page');
  await controls.clickTray('Show Cordwood');

  await expect((await opening).getByText(BOOTSTRAP).first()).toBeVisible();
  expect(await controls.windows()).toMatchObject([{ options: bounds, maximized: true }]);
});
