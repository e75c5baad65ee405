import { Menu, type MenuItemConstructorOptions } from 'electron';
import type { PathKind } from '../../shared/bridge.ts';

/** Replaces Electron's own menu, so it brings back the roles that Quit, Copy and Paste rest on. */
export function installMenu(choose: (kind: PathKind) => void): void {
  const isMac = process.platform === 'darwin';
  const template: MenuItemConstructorOptions[] = [
    {
      label: '&File',
      submenu: [
        { label: 'Open Folder…', accelerator: 'CmdOrCtrl+O', click: () => choose('folder') },
        { label: 'Open File…', accelerator: 'CmdOrCtrl+Shift+O', click: () => choose('file') },
        { type: 'separator' },
        { role: isMac ? 'close' : 'quit' },
      ],
    },
    { role: 'editMenu' },
    { role: 'viewMenu' },
    { role: 'windowMenu' },
  ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(isMac ? [{ role: 'appMenu' }, ...template] : template));
}
