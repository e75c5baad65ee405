/** The stand-in's menus and tray. */
import assert from 'node:assert/strict';
import { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import { assertReady } from './readiness.mjs';

const MAC_ROLES = new Set(['appMenu', 'services', 'hide', 'hideOthers', 'unhide']);
/** Modifiers, and then one key. */
const ACCELERATOR = /^((CmdOrCtrl|Cmd|Ctrl|Alt|Shift)\+)+([A-Z\d,[\]]|Left|Right)$/;

let applicationMenu;
const popups = [];
const trays = [];

const flatten = (items) => items.flatMap((item) => [item, ...flatten(item.submenu ?? [])]);

function click(menu, name) {
  const item = flatten(menu.items).find(({ label }) => label === name);
  assert(item && item.enabled !== false, `No enabled item is named ${name}`);
  item.click();
}

export const Menu = {
  buildFromTemplate(items) {
    const isMac = process.platform === 'darwin';
    const taken = new Set();
    for (const item of flatten(items)) {
      assert(item.label || item.role || item.type, 'A menu item needs a label, a role or a type');
      assert(!(item.role && item.click), 'An item with a role ignores its click');
      assert(isMac || !MAC_ROLES.has(item.role), `Only macOS has the role ${item.role}`);
      if (item.accelerator === undefined) continue;
      assert.match(item.accelerator, ACCELERATOR);
      const keys = item.accelerator.replace('CmdOrCtrl', isMac ? 'Cmd' : 'Ctrl');
      assert(isMac || !keys.includes('Cmd'), 'Only macOS has a Command key');
      assert(!taken.has(keys), `${keys} is used twice`);
      taken.add(keys);
    }
    return { items, popup: () => void popups.push(items) };
  },
  setApplicationMenu(menu) {
    assertReady('The menu');
    assert(
      menu.items.every(({ submenu, role }) => submenu ?? role?.endsWith('Menu')),
      'The menu bar holds only submenus',
    );
    applicationMenu = menu;
  },
};

export class Tray extends EventEmitter {
  constructor(icon) {
    super();
    assertReady('A tray');
    assert(
      existsSync(icon) && existsSync(icon.replace('.png', '@2x.png')),
      `Failed to load image from path '${icon}'`,
    );
    assert.equal(
      icon.endsWith('Template.png'),
      process.platform === 'darwin',
      'Only macOS tints a template image',
    );
    trays.push(this);
  }

  isDestroyed() {
    return false;
  }

  setToolTip(text) {
    assert(text.length < 128, 'Windows cuts a tool tip at 127 characters');
  }

  setContextMenu({ items }) {
    // As on Linux, a later change to an item has no effect.
    this.menu = { items: items.map((item) => ({ ...item })) };
  }
}

export const menuControls = {
  menuNames: () => applicationMenu.items.map(({ label, role }) => label ?? role),
  clickMenu: (name) => click(applicationMenu, name),
  popups: () => popups,
  tray: () => ({ items: trays[0].menu.items.map(({ label, enabled = true }) => ({ label, enabled })) }),
  clickTray: (name) => click(trays[0].menu, name),
};
