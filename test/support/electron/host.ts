/** The test's half of the Electron stand-in: runs the built main in a process, and is its Chromium. */
import { fork } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { BrowserContext, Frame, Page, Route } from '@playwright/test';
import { type BirpcReturn, createBirpc } from 'birpc';
import type { BrowserWindowConstructorOptions, Rectangle } from 'electron';
import { ROOT } from '../../../scripts/support/project.mjs';
import { watchChild } from '../launch/child.ts';
import { desktopEnv, type Launched } from '../launch/launch.ts';
import { PRODUCT_ENV } from '../product-env.ts';
import { runPreload, type SandboxGlobals } from './sandbox.ts';

export interface SenderFrame {
  url: string;
  parent: object | null;
}

/** Implemented in module.mjs. */
interface Controls {
  fetch(url: string): { status: number; headers: Record<string, string>; body: Uint8Array };
  sendToMain(frame: SenderFrame | null, channel: string, args: unknown[]): void;
  invokeMain(frame: SenderFrame | null, channel: string, args: unknown[]): unknown;
  mayNavigate(url: string): boolean;
  mayOpenWindow(url: string): boolean;
  askPermission(name: string): { checked: boolean; requested: boolean };
  windows(): {
    options: BrowserWindowConstructorOptions;
    minimized: boolean;
    maximized: boolean;
    focused: boolean;
  }[];
  moveWindow(bounds: Rectangle, maximized: boolean): void;
  /** The first is the primary monitor's. */
  setWorkAreas(areas: Rectangle[]): void;
  dictionaries(): string[];
  revealed(): string[];
  clipboardText(): string;
  themeSource(): string;
  /** Those that are open. */
  messageBoxes(): { message: string; detail: string }[];
  pressInMessageBox(label: string): void;
  /** Every thread that main has started, as if each had run out of memory. */
  endWorkers(): void;
  tray(): { items: { label: string; enabled: boolean }[] };
  popups(): { role: string; enabled: boolean }[][];
  clickTray(label: string): void;
  menuNames(): string[];
  clickMenu(label: string): void;
  willChoose(path: string): void;
  dialogs(): { properties: string[]; hasParent: boolean }[];
  minimizeWindow(): void;
  closeWindow(): void;
  emitOnApp(name: string): void;
  emitOnContents(name: string, ...args: unknown[]): void;
  setPlatform(platform: NodeJS.Platform): void;
  setDarkTheme(): void;
  quit(): void;
}

export interface StandIn {
  controls: BirpcReturn<Controls, object>;
  /** Everything that main has sent to the page so far. */
  sent: unknown[];
  exited: Promise<number | null>;
  kill(signal: NodeJS.Signals): void;
}

// Chromium cannot be taught a scheme, so `cordwood://app/` is shown to it as `https://app.cordwood.test/`.
const toChromium = (url: string) => url.replace(/^(\w+):\/\/(\w+)\//, 'https://$2.$1.test/');
const toElectron = (url: string) => url.replace(/^https:\/\/(\w+)\.(\w+)\.test\//, '$2://$1/');
const senderOf = (frame: Frame) => ({ url: toElectron(frame.url()), parent: frame.parentFrame() && {} });

export function forkStandIn(home: string, { appFolder = ROOT, platform = process.platform, env = {} } = {}) {
  return fork(join(import.meta.dirname, 'run.mjs'), [appFolder, platform], {
    env: { ...PRODUCT_ENV, ...desktopEnv(home), ...env },
    execArgv: [],
    serialization: 'advanced',
    silent: true,
  });
}

export async function launchInStandIn(context: BrowserContext, home: string): Promise<Launched> {
  const child = forkStandIn(home);
  const main = watchChild(child);
  const sent: unknown[] = [];
  let page: Page | undefined;
  let reportFirstPage: (opening: Promise<Page>) => void;
  const firstPage = new Promise<Page>((resolve, reject) => {
    reportFirstPage = resolve;
    void main.exited.then((code) => reject(new Error(`Main exited with ${code}:\n${main.output()}`)));
  });

  async function openPage(url: string, preload: string) {
    await page?.close();
    page = await context.newPage();
    let isLoading = true;
    await page.route('**', (route) => answer(route, isLoading).catch(() => route.abort()));
    await page.exposeBinding('standInToMain', ({ frame }, channel: string, args: unknown[]) => {
      void controls.sendToMain(senderOf(frame), channel, args);
    });
    await page.exposeBinding('standInInvoke', ({ frame }, channel: string, args: unknown[]) =>
      controls.invokeMain(senderOf(frame), channel, args),
    );
    const source = await readFile(preload, 'utf8');
    await page.addInitScript(`(${runPreload.toString()})(function (require) {\n${source}\n})`);
    await page.goto(toChromium(url));
    isLoading = false;
    return page;
  }

  async function answer(route: Route, isLoading: boolean) {
    const url = toElectron(route.request().url());
    const needsConsent = route.request().isNavigationRequest() && !isLoading;
    if (needsConsent && !(await controls.mayNavigate(url))) return route.abort('aborted');
    const { body, ...response } = await controls.fetch(url);
    return route.fulfill({ ...response, body: Buffer.from(body) });
  }

  const controls = createBirpc<Controls, object>(
    {
      async openPage(url: string, preload: string) {
        const opening = openPage(url, preload);
        reportFirstPage(opening);
        await opening;
      },
      async followHash(url: string) {
        await page?.goto(toChromium(url));
      },
      goToOffset: (offset: number) => page?.evaluate((steps) => history.go(steps), offset),
      async reload() {
        await page?.reload();
      },
      deliver(channel: string, args: unknown[]) {
        sent.push(...args);
        const arrive = (message: { channel: string; args: unknown[] }) =>
          (window as unknown as SandboxGlobals).standInToPage(message.channel, message.args);
        // As in Electron, a message to a page that is going away is lost.
        page?.evaluate(arrive, { channel, args }).catch(() => {});
      },
    },
    {
      // The callback swallows the error of writing to a process that has ended.
      post: (message: object) => child.send(message, () => {}),
      on: (listener) => child.on('message', listener),
      timeout: -1,
    },
  );

  return {
    page: await firstPage,
    output: main.output,
    stop() {
      void controls.quit();
      return main.exited;
    },
    standIn: { controls, sent, exited: main.exited, kill: (signal) => void child.kill(signal) },
  };
}
