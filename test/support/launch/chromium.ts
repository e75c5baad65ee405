import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from '@playwright/test';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome.exe'];
const MACOS_PLACES = [
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
];
const WINDOWS_ROOTS = ['LOCALAPPDATA', 'ProgramFiles', 'ProgramFiles(x86)'];
const WINDOWS_PLACES = [
  'Chromium/Application/chrome.exe',
  'Google/Chrome/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
];

export const NO_CHROMIUM =
  'Chromium was not found. Install Chromium or Chrome, run `npx playwright install chromium`, ' +
  'or set CHROMIUM_PATH.';

export function findChromium() {
  const { CHROMIUM_PATH, PATH = '' } = process.env;
  if (CHROMIUM_PATH) return CHROMIUM_PATH;
  const windowsRoots = WINDOWS_ROOTS.flatMap((name) => process.env[name] ?? []);
  return [
    ...PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name))),
    ...MACOS_PLACES,
    ...windowsRoots.flatMap((root) => WINDOWS_PLACES.map((place) => join(root, place))),
    chromium.executablePath(),
  ].find((path) => existsSync(path));
}

export function launchChromium(executablePath: string) {
  // Playwright itself turns off background networking, component updates and sync.
  return chromium.launch({ executablePath, args: ['--disable-quic', '--disable-gpu'] });
}
