/** What the page and main agree on to reach each other, in Electron and in a browser. */
import type { Pipe } from './rpc.ts';

export interface Bridge {
  /** Starts a fresh connection, and ends the one that this window had before, as across a reload. */
  open(): Pipe;
}

/** The global under which the preload offers its `Bridge`. */
export const BRIDGE_NAME = 'cordwoodBridge';
export const OPEN_CHANNEL = 'cordwood:open';
export const MESSAGE_CHANNEL = 'cordwood:message';

/** The WebSocket's address relative to the page's, whose path holds the token. */
export const SOCKET_PATH = 'socket';
