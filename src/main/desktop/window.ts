import { join } from 'node:path';
import { BrowserWindow, nativeTheme, type WebContents } from 'electron';
import { connectWindow, type WindowHost } from './ipc.ts';

/** The page's own backgrounds, so that nothing flashes before it paints. */
const BACKGROUND = { light: '#ffffff', dark: '#191816' };

/** Brings the one window to the front, opening it if there is none. `hash` takes it to a place. */
export function showWindow(app: WindowHost, pageUrl: string, hash = ''): void {
  const [shown] = BrowserWindow.getAllWindows();
  if (shown?.isMinimized()) shown.restore();
  shown?.focus();
  // A page that is loaded only follows its hash. `did-fail-load` reports a failure.
  if (!shown || hash) (shown ?? openWindow(app, pageUrl)).loadURL(pageUrl + hash).catch(() => {});
}

function openWindow(app: WindowHost, pageUrl: string): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Cordwood',
    width: 1360,
    height: 860,
    minWidth: 1024,
    minHeight: 680,
    useContentSize: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? BACKGROUND.dark : BACKGROUND.light,
    webPreferences: {
      preload: join(import.meta.dirname, '../preload/index.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      // The spellchecker would download its dictionaries.
      spellcheck: false,
    },
  });
  const isOwnPage = (url: string): boolean => url.split(/[?#]/)[0] === pageUrl;
  const contents = window.webContents;

  contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  // A reload by the page itself counts as a navigation.
  contents.on('will-navigate', (event) => {
    if (!isOwnPage(event.url)) event.preventDefault();
  });
  logFailures(contents);
  connectWindow(app, contents, isOwnPage);
  return window;
}

/** Each of these would otherwise show only as a blank window. */
function logFailures(contents: WebContents): void {
  contents.on('preload-error', (_event, path, error) => console.error(`The preload ${path} failed:`, error));
  contents.on('did-fail-load', (_event, _code, description, url) => {
    console.error(`The window could not load ${url}: ${description}`);
  });
  contents.on('render-process-gone', (_event, { reason, exitCode }) => {
    console.error(`The window's process ended: ${reason}, exit code ${exitCode}`);
  });
}
