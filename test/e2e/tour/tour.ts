import { expect, type Locator, type Page } from '@playwright/test';
import { hrefOf, type Place, placeOf } from '../../../src/renderer/navigation/place.ts';
import type { SourceId } from '../../../src/shared/api/sources.ts';
import { splitSource } from '../../../src/shared/source-path.ts';
import { button } from '../steps.ts';
import { audit, SMALLEST, takePictures } from './audit.ts';
import { FAILURE, Line } from './line.ts';
import { INJECTED, MARKUP } from './markup.ts';
import { kindOf, KINDS } from './routes.ts';

/** A first call may have to start a worker, on a busy machine. */
const PATIENCE_MS = 60_000;

/** Walks the window and notes every fault, so that one run tells them all. */
export class Tour {
  readonly faults: string[] = [];
  /** The keys of `MARKUP` that some screen has shown as text. */
  readonly markupSeen = new Set<string>();
  private readonly line = new Line();
  private readonly opened = new Set<string>();

  constructor(private readonly page: Page) {}

  async start() {
    await this.page.setViewportSize(SMALLEST);
    this.page.setDefaultTimeout(PATIENCE_MS);
    await this.line.tap(this.page);
  }

  async go(place: Place, source: SourceId = null) {
    await this.page.evaluate((hash) => void (location.hash = hash), hrefOf(place, source));
    await this.settle();
  }

  async visit(
    state: string,
    routes: Record<string, Place>,
    source: SourceId = null,
    { withDialogs = false } = {},
  ) {
    for (const [name, place] of Object.entries(routes)) {
      await this.go(place, source);
      await this.check(`${state} ${name}`);
      if (withDialogs) await this.openEverything(`${state} ${name}`);
    }
  }

  /** Each screen while its calls are on their way, and then once they have failed. */
  async visitFailing(state: string, routes: Record<string, Place>, source: SourceId = null) {
    // Only a new page has no answers in its cache.
    await this.go({ screen: 'topics' }, source);
    await this.page.reload();
    await this.settle();
    for (const [name, place] of Object.entries(routes)) {
      const { failures } = this.line;
      this.line.mode = 'holding';
      await this.go(place, source);
      if (this.line.isHolding) {
        const claim = /^0 [a-z ]+s$|^No .* yet$/m.exec(
          await this.page
            .locator('main, footer > :first-child')
            .allInnerTexts()
            .then((texts) => texts.join('\n')),
        );
        if (claim) this.faults.push(`loading ${state} ${name}: it says "${claim[0]}" before it knows`);
        await takePictures(this.page, `loading ${state} ${name}`);
      }
      this.line.failCalls();
      await this.settle();
      if (this.line.failures === failures) continue;
      await this.check(`failing ${state} ${name}`);
      if (!(await this.page.locator('body').innerText()).includes(FAILURE.message)) {
        this.faults.push(`failing ${state} ${name}: the cause is not shown`);
      }
    }
    this.line.mode = 'open';
  }

  /** Whatever is on the screen now. */
  async check(stop: string) {
    const { page } = this;
    await this.settle();
    const faults = await audit(page, stop);
    const { text, links, injected } = await page.evaluate(
      (selector) => ({
        text: document.body.textContent,
        links: [...document.querySelectorAll('a')].map(({ hash }) => hash.slice(1)),
        injected: document.querySelectorAll(selector).length,
      }),
      INJECTED,
    );
    if (injected > 0) faults.push("A client's text became an element");
    for (const [name, markup] of Object.entries(MARKUP)) if (text.includes(markup)) this.markupSeen.add(name);
    for (const kind of new Set(links.map((path) => kindOf(placeOf(splitSource(path).rest))))) {
      if (!KINDS.has(kind)) faults.push(`A link leads to "${kind}", which routes.ts lacks`);
    }
    this.faults.push(...faults.map((fault) => `${stop}: ${fault}`));
  }

  /** Finds the dialogs and menus by their buttons, so that none has to be listed. Each is opened once in a tour. */
  private async openEverything(stop: string) {
    const { page } = this;
    const openers = page.locator('button[aria-haspopup]:enabled');
    for (const [index, name] of (await namesOf(openers)).entries()) {
      // A group and a topic each have a Delete.
      if (!this.isNew(name === 'Delete' && stop.includes('group') ? 'Delete group' : name)) continue;
      const opener = openers.nth(index);
      const items = await this.checkPopup(`${stop} ${name}`, opener);
      // An item that ends in an ellipsis leads to a dialog.
      for (const item of items.filter((each) => each.endsWith('…') && this.isNew(each))) {
        await this.checkPopup(`${stop} ${item}`, opener, item);
      }
    }
  }

  async open(stop: string, name: string) {
    await this.checkPopup(`${stop} ${name}`, button(this.page, name));
  }

  /** Gives the names of a menu's items. */
  private async checkPopup(stop: string, opener: Locator, item?: string) {
    const { page } = this;
    const popup = page.locator(item ? 'dialog' : 'dialog, [role=dialog], [role=menu]');
    await opener.press('Enter');
    if (item) await page.getByRole('menuitem', { name: item }).press('Enter');
    await popup.waitFor();
    await this.check(stop);
    const items = await namesOf(popup.locator('[role=menuitem]:not(a)'));
    await page.keyboard.press('Escape');
    await popup.waitFor({ state: 'detached' });
    await expect(opener, `${stop} gives the focus back`).toBeFocused();
    return items;
  }

  private isNew(name: string) {
    // "Theme: Dark" and its like are all one menu, and so are the pickers of partition 0 and partition 1.
    const kind = name.includes(': ') ? 'choice' : name.replace(/\S*\d\S*/g, '');
    return !this.opened.has(kind) && Boolean(this.opened.add(kind));
  }

  /** An answer may lead to another question, so the line has to be quiet on both sides of a frame. */
  private async settle() {
    const isSettled = async () => {
      const wasQuiet = this.line.isQuiet;
      const isBusy = await this.page.evaluate(async () => {
        await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
        return document.querySelector('.loading, progress, [aria-busy=true]:not([role=row])') !== null;
      });
      return wasQuiet && this.line.isQuiet && (!isBusy || this.line.mode !== 'open');
    };
    const message = `${this.page.url()} comes to rest`;
    await expect.poll(isSettled, { intervals: [0], timeout: PATIENCE_MS, message }).toBe(true);
  }
}

function namesOf(controls: Locator) {
  return controls.evaluateAll((all) =>
    all.map((each) => each.ariaLabel ?? (each as HTMLElement).innerText.trim().split('\n')[0]!),
  );
}
