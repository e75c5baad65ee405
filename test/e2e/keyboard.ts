/** A person without a pointer. Every stop on their way must show the focus. */
import { expect, type Locator, type Page } from '@playwright/test';

/** More presses than this between two steps of a job is a fault of the screen. */
const MAX_TABS = 16;

export async function tabTo(target: Locator) {
  await expect(target).toBeVisible();
  for (let presses = 0; ; presses++) {
    const { way, isShown, focused } = await target.evaluate(findWay);
    expect(isShown, `the focus shows on ${focused}`).toBe(true);
    if (way === null) return;
    expect(presses, `presses of Tab to ${target.toString()}`).toBeLessThan(MAX_TABS);
    await target.page().keyboard.press(way);
  }
}

/** Goes there, and presses Enter or the keys that are given. */
export async function use(target: Locator, ...keys: string[]) {
  await tabTo(target);
  for (const key of keys.length > 0 ? keys : ['Enter']) await target.page().keyboard.press(key);
}

/** Replaces a field's text, and submits its form. */
export async function enter(field: Locator, text: string) {
  await use(field, 'ControlOrMeta+a');
  await field.page().keyboard.type(text);
  await field.page().keyboard.press('Enter');
}

export async function pick(menuButton: Locator, name: string) {
  await use(menuButton);
  const page = menuButton.page();
  const items = page.locator('[role^=menuitem]');
  await expect(items.first()).toBeFocused();
  const index = (await items.allInnerTexts()).findIndex((text) => text.startsWith(name));
  for (let at = 1; at <= index; at++) {
    await page.keyboard.press('ArrowDown');
    await expect(items.nth(at)).toBeFocused();
  }
  await page.keyboard.press('Enter');
  await expect(items).toHaveCount(0);
}

/** Tab would otherwise go on from the top of the window. */
export async function expectFocusOnScreen(page: Page) {
  await expect(page.locator('main:focus-within')).toBeAttached();
}

/** Runs in the page. */
function findWay(target: Element) {
  const focused = document.activeElement ?? document.body;
  const { outlineStyle, backgroundImage } = getComputedStyle(focused);
  const { top, bottom } = focused.getBoundingClientRect();
  // A list's pane shows the focus for it. The screen as a whole is only where Tab starts from.
  const isMarked =
    outlineStyle !== 'none' ||
    backgroundImage !== 'none' ||
    focused.matches('.pane .keyboard-list, main, body');
  const isBehind = focused.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_PRECEDING;
  return {
    way: focused === target ? null : isBehind ? 'Shift+Tab' : 'Tab',
    isShown: isMarked && bottom > 0 && top < innerHeight,
    focused: focused.outerHTML.slice(0, 120),
  };
}
