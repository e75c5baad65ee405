import { join } from 'node:path';
import { app as electron, BrowserWindow, nativeTheme, screen } from 'electron';
import { messageOf } from '../../shared/errors.ts';
import { readSettings, saveSettings, settingsProblem } from '../admin/home.ts';
import { standardErrorLogger as log } from '../system/logger.ts';
import { offerContextMenu } from './context-menu.ts';
import { iconPath } from './icons.ts';
import { connectWindow, type WindowHost } from './ipc.ts';
import { reportFailures } from './page-failures.ts';
import { placeWindow } from './window-bounds.ts';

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
  const { isMaximized, ...bounds } = placeWindow(
    readSettings().window,
    screen.getAllDisplays().map(({ workArea }) => workArea),
    screen.getPrimaryDisplay().workArea,
  );
  const window = new BrowserWindow({
    title: 'Cordwood',
    ...bounds,
    // Elsewhere the icon is the executable's.
    ...(process.platform === 'linux' && { icon: iconPath('window') }),
    backgroundColor: nativeTheme.shouldUseDarkColors ? BACKGROUND.dark : BACKGROUND.light,
    webPreferences: {
      preload: join(import.meta.dirname, '../preload/index.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  if (isMaximized) window.maximize();
  window.on('close', () => rememberBounds(window));
  // Windows sends no `before-quit` when the user logs out.
  window.on('session-end', () => electron.quit());

  const isOwnPage = (url: string): boolean => url.split(/[?#]/)[0] === pageUrl;
  const contents = window.webContents;

  contents.setWindowOpenHandler(() => ({ action: 'deny' }));
  // A reload by the page itself counts as a navigation.
  contents.on('will-navigate', (event) => {
    if (!isOwnPage(event.url)) event.preventDefault();
  });
  offerContextMenu(window);
  reportFailures(window);
  connectWindow(app, contents, isOwnPage);
  return window;
}

function rememberBounds(window: BrowserWindow): void {
  try {
    // Its owner may be quitting in order to mend the file.
    if (settingsProblem()) return;
    saveSettings({ window: { ...window.getNormalBounds(), isMaximized: window.isMaximized() } });
  } catch (error) {
    log('warning', `The window's place could not be saved: ${messageOf(error)}`);
  }
}
