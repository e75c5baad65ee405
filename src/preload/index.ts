import { contextBridge, ipcRenderer } from 'electron';
import { BRIDGE_NAME, MESSAGE_CHANNEL, OPEN_CHANNEL } from '../shared/bridge.ts';
import type { Pipe } from '../shared/rpc.ts';

const pipe: Pipe = {
  send: (message) => ipcRenderer.send(MESSAGE_CHANNEL, message),
  onMessage(listener) {
    // The event stays on this side, since its `sender` is ipcRenderer itself.
    ipcRenderer.on(MESSAGE_CHANNEL, (_event, message: unknown) => listener(message));
  },
};

ipcRenderer.send(OPEN_CHANNEL);
contextBridge.exposeInMainWorld(BRIDGE_NAME, pipe);
