/**
 * The part of the `electron` module that main uses, with the documented rules on what may be called when.
 * Its window is a Chromium page that the test process holds: see host.ts.
 */
import assert from 'node:assert/strict';
import { EventEmitter } from 'node:events';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { createBirpc } from 'birpc';
import { menuControls } from './menus.mjs';
import { assertReady, isReady, ready } from './readiness.mjs';

export { Menu, Tray } from './menus.mjs';

const windows = [];
const paths = {};
const schemes = new Map();
const permissionHandlers = {};
const dialogs = [];
/** What the user will pick in the next dialogs. Without one, they cancel. */
const choices = [];
const revealed = [];
const messageBoxes = [];
const workers = [];
let workAreas = [{ x: 0, y: 0, width: 1920, height: 1080 }];
/** Those that Chromium would download. */
let dictionaries = ['en-US'];
let clipboardText = '';
let isSystemDark = false;
let isQuitting = false;

// Node 24 also announces the thread of the module hooks, which must live on.
process.on('worker', (worker) => worker.constructor.name === 'Worker' && workers.push(worker));

/** Emits an event, and says whether its default action may go ahead. */
function emitCancellable(emitter, name, details = {}) {
  let isPrevented = false;
  emitter.emit(name, { ...details, preventDefault: () => (isPrevented = true) });
  return !isPrevented;
}

export const app = Object.assign(new EventEmitter(), {
  isPackaged: false,
  whenReady: () => ready,
  getVersion: () => '0.0.0',
  setAboutPanelOptions: ({ iconPath }) => assert(existsSync(iconPath), 'The icon is missing'),
  setPath(name, path) {
    assert(!isReady && existsSync(path), 'setPath needs an existing folder, before ready');
    paths[name] = path;
  },
  requestSingleInstanceLock() {
    const lock = join(paths.userData, 'SingletonLock');
    if (existsSync(lock)) return false;
    writeFileSync(lock, '');
    process.once('exit', () => rmSync(lock, { force: true }));
    return true;
  },
  quit() {
    if (!emitCancellable(app, 'before-quit')) return;
    isQuitting = true;
    for (const window of BrowserWindow.getAllWindows()) window.close();
    // Like Electron, it waits for no promise.
    setImmediate(() => process.exit(0));
  },
  exit: (code) => process.exit(code),
});

export const dialog = {
  showErrorBox: (title, content) => console.error(`[dialog] ${title}: ${content}`),
  showOpenDialog(...args) {
    assertReady('A dialog');
    dialogs.push({ ...args.at(-1), hasParent: args[0] instanceof BrowserWindow });
    const filePaths = choices.splice(0, 1);
    return Promise.resolve({ canceled: filePaths.length === 0, filePaths });
  },
  showMessageBox(...args) {
    assertReady('A dialog');
    const { message, detail, buttons = ['OK'] } = args.at(-1);
    return new Promise((resolve) => {
      messageBoxes.push({ message, detail, press: (label) => resolve({ response: buttons.indexOf(label) }) });
    });
  },
  async showSaveDialog(...args) {
    const { canceled, filePaths } = await dialog.showOpenDialog(...args);
    return { canceled, filePath: filePaths[0] ?? '' };
  },
};

/** A keyring that only reverses what it is given, after the tag of its key as on Linux. */
export const safeStorage = {
  async encryptStringAsync(text) {
    assertReady('safeStorage');
    assert(process.env.STAND_IN_KEYRING !== 'denied', 'Error while encrypting the text');
    const tag = process.env.STAND_IN_KEYRING === 'none' ? 'v10' : 'v11';
    return Buffer.concat([Buffer.from(tag), Buffer.from(text).reverse()]);
  },
  async decryptStringAsync(sealed) {
    assertReady('safeStorage');
    return { shouldReEncrypt: false, result: Buffer.from(sealed.subarray(3)).reverse().toString() };
  },
};

export const nativeTheme = {
  themeSource: 'system',
  get shouldUseDarkColors() {
    return this.themeSource === 'system' ? isSystemDark : this.themeSource === 'dark';
  },
};

export const screen = {
  getAllDisplays() {
    assertReady('The screen module');
    return workAreas.map((workArea) => ({ workArea }));
  },
  getPrimaryDisplay: () => screen.getAllDisplays()[0],
};

export const shell = {
  showItemInFolder(path) {
    assert(isAbsolute(path), 'showItemInFolder takes a full path');
    revealed.push(path);
  },
};

export const clipboard = {
  async writeText(text) {
    clipboardText = text;
  },
};

export const protocol = {
  registerSchemesAsPrivileged(list) {
    assert(!isReady, 'Schemes must be registered before ready');
    for (const { scheme, privileges } of list) schemes.set(scheme, { privileges });
  },
  handle(scheme, handler) {
    assertReady('protocol.handle');
    const registered = schemes.get(scheme);
    // The host shows the scheme to Chromium as https, which is fair only to one that is both.
    assert(registered?.privileges.standard && registered.privileges.secure, 'Not standard and secure');
    registered.handler = handler;
  },
};

export const session = {
  get defaultSession() {
    assertReady('The session');
    return {
      setSpellCheckerLanguages: (languages) => void (dictionaries = languages),
      setPermissionCheckHandler: (handler) => (permissionHandlers.check = handler),
      setPermissionRequestHandler: (handler) => (permissionHandlers.request = handler),
    };
  },
};

class WebContents extends EventEmitter {
  ipcHandlers = new Map();
  ipc = Object.assign(new EventEmitter(), {
    handle: (channel, handler) => void this.ipcHandlers.set(channel, handler),
  });
  destroyed = false;
  windowOpenHandler = () => ({ action: 'allow' });

  navigationHistory = { goToOffset: (offset) => void host.goToOffset(offset) };

  isDestroyed() {
    return this.destroyed;
  }

  reload() {
    void host.reload();
  }

  setWindowOpenHandler(handler) {
    this.windowOpenHandler = handler;
  }

  send(channel, ...args) {
    assert(!this.destroyed, 'Object has been destroyed');
    void host.deliver(channel, structuredClone(args));
  }
}

export class BrowserWindow extends EventEmitter {
  webContents = new WebContents();
  minimized = false;
  maximized = false;
  focused = true;

  static getAllWindows() {
    return [...windows];
  }

  constructor(options) {
    super();
    assertReady('A window');
    assert.equal(windows.length, 0, 'The stand-in has room for one window');
    const { x, y, width, height, icon } = options;
    assert([x, y, width, height].every(Number.isInteger), 'Bounds are whole numbers');
    assert(icon === undefined || existsSync(icon), 'The icon is missing');
    this.options = options;
    this.bounds = { x, y, width, height };
    windows.push(this);
  }

  loadURL(url) {
    const isSameDocument = url.includes('#') && this.document === url.split('#')[0];
    this.document = url.split('#')[0];
    return isSameDocument ? host.followHash(url) : host.openPage(url, this.options.webPreferences.preload);
  }

  isDestroyed() {
    return this.webContents.destroyed;
  }

  getNormalBounds() {
    assert(!this.isDestroyed(), 'Object has been destroyed');
    return this.bounds;
  }

  isMaximized() {
    return this.maximized;
  }

  maximize() {
    this.maximized = true;
  }

  isMinimized() {
    return this.minimized;
  }

  restore() {
    this.minimized = false;
  }

  focus() {
    this.focused = true;
  }

  close() {
    if (!emitCancellable(this, 'close')) return;
    windows.pop();
    this.webContents.destroyed = true;
    this.webContents.emit('destroyed');
    // Electron quits by itself unless someone listens.
    if (!isQuitting && !app.emit('window-all-closed')) app.quit();
  }
}

/** What the page, the user and the system can do to the app. host.ts declares their types. */
const controls = {
  async fetch(url) {
    const { handler } = schemes.get(new URL(url).protocol.slice(0, -1));
    const response = await handler(new Request(url));
    const body = new Uint8Array(await response.arrayBuffer());
    return { status: response.status, headers: Object.fromEntries(response.headers), body };
  },
  sendToMain: (senderFrame, channel, args) =>
    void windows[0]?.webContents.ipc.emit(channel, { senderFrame }, ...args),
  invokeMain: (senderFrame, channel, args) =>
    windows[0].webContents.ipcHandlers.get(channel)({ senderFrame }, ...args),
  mayNavigate: (url) => emitCancellable(windows[0].webContents, 'will-navigate', { url }),
  mayOpenWindow: (url) => windows[0].webContents.windowOpenHandler({ url }).action === 'allow',
  async askPermission(name) {
    const { check = () => true, request = (_contents, _name, decide) => decide(true) } = permissionHandlers;
    const contents = windows[0].webContents;
    const requested = await new Promise((resolve) => request(contents, name, resolve));
    return { checked: check(contents, name), requested };
  },
  windows: () =>
    windows.map(({ options, minimized, maximized, focused }) => ({ options, minimized, maximized, focused })),
  moveWindow: (bounds, maximized) => void Object.assign(windows[0], { bounds, maximized }),
  setWorkAreas: (areas) => void (workAreas = areas),
  ...menuControls,
  dictionaries: () => dictionaries,
  revealed: () => revealed,
  clipboardText: () => clipboardText,
  themeSource: () => nativeTheme.themeSource,
  messageBoxes: () => messageBoxes.map(({ message, detail }) => ({ message, detail })),
  pressInMessageBox: (label) => messageBoxes.shift().press(label),
  endWorkers: () => Promise.all(workers.splice(0).map((worker) => worker.terminate())),
  willChoose: (path) => void choices.push(path),
  dialogs: () => dialogs,
  minimizeWindow: () => void Object.assign(windows[0], { minimized: true, focused: false }),
  closeWindow: () => windows[0].close(),
  emitOnApp: (name) => void app.emit(name, {}),
  emitOnContents: (name, ...args) => void windows[0].webContents.emit(name, {}, ...args),
  setPlatform: (value) => void Object.defineProperty(process, 'platform', { value }),
  setDarkTheme: () => void (isSystemDark = true),
  quit: () => app.quit(),
};

const host = createBirpc(controls, {
  post: (message) => process.send(message),
  on: (listener) => process.on('message', listener),
  timeout: -1,
});
process.once('disconnect', () => process.exit(1));
