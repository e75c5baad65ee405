import { type BrowserWindow, Menu, type MenuItemConstructorOptions as Item } from 'electron';

/** Electron has none of its own, so without this a right click could neither copy nor paste. */
export function offerContextMenu(window: BrowserWindow): void {
  window.webContents.on('context-menu', (_event, { isEditable, selectionText, editFlags, x, y }) => {
    if (!isEditable && selectionText === '') return;
    const copy: Item = { role: 'copy', enabled: editFlags.canCopy };
    const editing: Item[] = [
      { role: 'cut', enabled: editFlags.canCut },
      copy,
      { role: 'paste', enabled: editFlags.canPaste },
      { role: 'selectAll', enabled: editFlags.canSelectAll },
    ];
    Menu.buildFromTemplate(isEditable ? editing : [copy]).popup({ window, x, y });
  });
}
