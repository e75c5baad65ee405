import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { findProgram } from '../find-program.ts';

// The headless shell draws no window around each page, and so takes much less CPU.
const NAMES = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
];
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
  if (process.env.CHROMIUM_PATH) return process.env.CHROMIUM_PATH;
  const windowsRoots = WINDOWS_ROOTS.flatMap((name) => process.env[name] ?? []);
  return [
    ...NAMES.flatMap((name) => findProgram(name) ?? []),
    ...MACOS_PLACES,
    ...windowsRoots.flatMap((root) => WINDOWS_PLACES.map((place) => join(root, place))),
    chromium.executablePath(),
  ].find((path) => existsSync(path));
}

export function launchChromium() {
  // Playwright itself turns off background networking, component updates and sync.
  return chromium.launch({ executablePath: findChromium(), args: ['--disable-quic', '--disable-gpu'] });
}
